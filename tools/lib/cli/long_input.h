// An input that is too long to hold. It is read once for its outline, and once more to be written.
#pragma once

#include "table/outline.h"
#include "table/tsv_read.h"

typedef struct {
    Planner *plan;
    const void *settings;
    bool is_saved;   // so that its fingerprints are taken
    bool is_written; // so that a pipe's rows must wait in a temporary file
    Thinner *thin;   // optional
} Needs;

// All the reader's rows: the table if it is short, and else its outline, with the columns
// renamed for their roles. A process has only one such input.
Table *long_input_read(TsvReader *reader, const Needs *needs);

void long_input_write(FILE *file, const Table *outline); // with the header, on the first rank
