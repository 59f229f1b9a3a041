// The trees themselves, which XGBoost grows and evaluates.
#pragma once

#include "model/prediction.h"
#include "model/tree_settings.h"
#include "numeric/cuts.h"

typedef struct {
    int method;
    size_t p, classes;
    // XGBoost works in single precision. So it sees each feature as the number of its bin, which
    // no rounding can merge with another, and a regression target less a centre and over a scale.
    Cuts *cuts;
    double *center; // in place of cuts, a model of format 1 subtracts these from the features
    double target_center, target_scale;
    bool are_counts; // the centre is then the logarithm of their rate
    void *booster;
} Trees;

// Only the weights' ratios matter.
void trees_fit(Trees *model, const Data *data, const TreeSettings *settings);

// From the first `rounds` rounds of boosting; 0 means all.
Prediction trees_predict(const Trees *model, const double *x, size_t rows, size_t rounds);

char *trees_export(const Trees *model);            // XGBoost's JSON
void trees_import(Trees *model, const char *json); // as any version of XGBoost wrote it
void trees_free(Trees *model);

// XGBoost's own output for one fixed row: it shows whether another version reads a model alike.
double trees_probe(const Trees *model);

char *trees_library_version(void);
