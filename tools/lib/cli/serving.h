// A tool that answers each line of its input as it arrives, and outlives a bad one.
#pragma once

#include "table/table.h"

// Each function may be left by a failure at any point, and so must change nothing but the table.
typedef struct {
    const void *state;
    void (*name_columns)(const void *state, Table *batch); // gives them their roles
    void (*answer)(const void *state, Table *batch); // then adds the same columns to any batch
    size_t most_rows;                                // in a batch
    const char *positive_label;                      // optional: what every row has in that column
} Service;

// Writes the header, and then a row for each line that is not blank. The row of a bad line has NaN
// for its answers and the cause in .caution. Returns how many lines were bad.
size_t serve_lines(const Service *service);
