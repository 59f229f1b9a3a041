// A learner that takes milliseconds and unencoded columns, with which the checks measure a table:
// an additive ridge fit, and extremely randomised trees (Geurts et al. 2006) on its residuals.
#pragma once

#include "select/partition.h"

enum { QUICK_FOLDS = 5, FIRST_FORWARD_FOLD = 2 }; // earlier ones have too few rows before them

typedef struct {
    const char *name;
    double *values; // a number, which is −∞ where it is missing, or a level from 0
    size_t levels;  // 0 for numbers; the last level stands for missing
    bool is_unused;
    bool extrapolates; // its slope goes on past the range that was fitted
} QuickFeature;

typedef struct {
    size_t rows, count, outputs;
    QuickFeature *features;
    double *y; // rows × outputs: a value, or an indicator of each class
} QuickData;

// The out-of-fold residuals, rows × outputs, from fits on at most `most_fitted` rows. Folds keep
// groups whole. With times, each is predicted from the earlier ones, and the first few are NaN.
double *quick_residuals(const QuickData *data, const RowStructure *rows, size_t most_fitted);
double *quick_losses(const QuickData *data, const RowStructure *rows); // each row's squared error
double *losses_and_free(const QuickData *data, double *residuals);
