// LIBSVM's and SVMlight's text: a line `label index:value ...` for each row.
#pragma once

#include "table/table.h"

#include <stdio.h>

enum { MOST_FEATURES = MOST_COLUMNS - 1 };

typedef struct {
    size_t features; // SIZE_MAX for as many as the greatest index needs
    bool is_zero_based;
} LibsvmSettings;

extern const LibsvmSettings LIBSVM_DEFAULTS;

// The columns x1, x2, ... and .y, then .qid if any row has one.
Table *libsvm_read(FILE *file, const char *name, const LibsvmSettings *settings);
