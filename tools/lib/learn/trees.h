// Gradient boosting and random forests, through XGBoost.
#pragma once

#include "learn/data.h"

enum { TREES_BOOST, TREES_FOREST };

typedef struct {
    int method;
    size_t trees, depth, bins, seed;
    double rate, min_leaf, row_share, column_share;
} TreeSettings;

typedef struct {
    int method;
    size_t p, classes;
    // XGBoost works in single precision, so it sees features less their centres, and a
    // regression target less its mean and over its sd.
    double *center, target_mean, target_sd;
    void *booster;
} Trees;

void trees_fit(Trees *model, const Data *data, const TreeSettings *settings);

// From the first `rounds` rounds of boosting; 0 means all.
Prediction trees_predict(const Trees *model, const double *x, size_t rows, size_t rounds);

char *trees_export(const Trees *model); // XGBoost's JSON
void trees_import(Trees *model, const char *json);
void trees_free(Trees *model);

char *trees_library_version(void);
