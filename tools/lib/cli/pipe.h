// The table on its way through a tool. Under MPI each rank has its own run of the rows.
#pragma once

#include "stage/stage.h"

Table *pipe_read(void); // all of the input, with its roles applied

// Finishes the side files, and then writes the table to stdout.
void pipe_write(const Table *table);

// Reads, applies the stage and writes a batch at a time, in bounded memory. Output waits in a
// temporary file until the input has ended, so that a bad row still leaves stdout empty.
void pipe_stream(const Stage *stage);

Table *read_table_file(const char *path); // a second table, as it is
