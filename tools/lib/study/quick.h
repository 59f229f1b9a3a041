// A learner that takes milliseconds and raw columns, by which a study measures its table: an
// additive ridge fit, and extremely randomised trees (Geurts et al. 2006) on what that leaves.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *name;
    double *values; // a number, which is −∞ where it is missing, or a level from 0
    size_t levels;  // 0 for numbers
    bool is_unused;
    bool extrapolates; // its slope goes on past the range that was fitted
} QuickFeature;

typedef struct {
    size_t rows, count, outputs;
    QuickFeature *features;
    double *y; // for each row its value, or an indicator of each class
} QuickData;

typedef struct {
    const size_t *fold; // of each row, from 0
    size_t count;
    size_t first;       // the folds before this one are not predicted
    bool looks_forward; // a fold is predicted from the earlier ones only
    size_t most_fitted; // rows; SIZE_MAX for no limit
} QuickFolds;

// Each row's errors out of fold, one for each output. They are NaN if it was not predicted.
double *quick_errors(const QuickData *data, const QuickFolds *folds);
// Each row's sum of their squares. It frees the errors.
double *losses_and_free(const QuickData *data, double *errors);

void quick_data_free(QuickData *data);
