// The table on its way through a tool. Under MPI each rank has its own run of the rows.
#pragma once

#include "base/status.h"
#include "cli/long_input.h"

#include <stdio.h>

Table *pipe_read(void); // all of the input, with its roles applied

Table *pipe_read_as_typed(void); // without them
Table *pipe_read_any(void);      // with them. It may have no rows, or no columns either

Table *
pipe_read_needed(const Needs *needs); // with them, but only its projected table if it is long

// Finishes the side files, and then writes the table to stdout.
void pipe_write(const Table *table);

typedef struct {
    void *state;
    Status (*apply)(void *state, Table *batch);
    void (*conclude)(void *state); // after the last batch; it may still refuse the table
    size_t most_rows;              // in a batch
} Filter;

// Reads, filters and writes a batch at a time, in bounded memory. Output waits in a temporary file
// until the input has ended, so that a bad row still leaves stdout empty. The filter may add
// one last column from some batch on; the rows before that get an empty cell.
void pipe_stream(const Filter *filter);

Table *read_table_file(const char *path); // a second table, as it is
