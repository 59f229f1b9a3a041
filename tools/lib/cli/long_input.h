// An input that is too long to hold. It is read once for its projected table, and once more to be
// written.
#pragma once

#include "table/projected.h"
#include "table/tsv_read.h"

typedef struct {
    ColumnProjection *plan;
    const void *settings;
    bool is_saved;   // so that its fingerprints are taken
    bool is_written; // so that a pipe's rows must wait in a temporary file
    RowFilter *thin; // optional
} Needs;

// All the reader's rows: the table if it is short, and else its projected table, with the columns
// renamed for their roles. A process has only one such input.
Table *long_input_read(TsvReader *reader, const Needs *needs);

void long_input_write(FILE *file, const Table *projected); // with the header, on the first rank
