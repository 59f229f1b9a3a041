// LIBSVM's and SVMlight's text: a line `label index:value ...` for each row.
#pragma once

#include "table/table.h"

#include <stdint.h>

enum { MOST_FEATURES = MOST_COLUMNS - 1 };

typedef struct {
    size_t features; // SIZE_MAX for as many as the greatest index needs
    bool is_zero_based;
} LibsvmSettings;

// The columns x1, x2, ... and .y, then .qid if any row has one. There may be no rows.
// The table takes over the text.
Table *libsvm_table(char *text, LibsvmSettings settings);
