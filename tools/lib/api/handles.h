// What the host's handles hold. No call but one that adds a column changes a handle, which is why
// threads can share them and a failure leaves them whole.
#pragma once

#include "api/kernelpipe.h"
#include "pipeline/predictor.h"

typedef struct {
    char *name;
    double *numbers;    // or NULL, if it has texts
    const char **texts; // which point into the pools
    char **pools;
    size_t pool_count;
} HeldColumn;

struct KpTable {
    size_t rows, width;
    HeldColumn *columns;
};

struct KpModel {
    Predictor predictor; // for all columns
    // The text of its file. To save a stage is to write its fields back, which threads could not do
    // at once, so it is done only as the model is fitted.
    char *text;
};

// The rest is for use within api_call (call.h).

KpTable *handle_new(size_t rows);
HeldColumn *handle_find(const KpTable *handle, const char *name); // or NULL

// Fails if the argument of that name is NULL or has no rows.
void require_rows(const KpTable *handle, const char *name);

// A table of `count` rows from `first` on, which the stages may change. It borrows the texts.
Table *handle_view(const KpTable *handle, size_t first, size_t count);

// Copies a batch's column into the rows from `first` on, of a handle that this call has made. Rows
// that get no text have an empty one.
void handle_put(KpTable *handle, size_t first, const Column *column);

// For table.c: appends a column whose parts are complete, or makes its texts its own.
HeldColumn *handle_adopt_column(KpTable *handle, HeldColumn column);
void held_copy_texts(HeldColumn *column, const char **texts, size_t count);
