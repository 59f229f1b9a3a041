// A value's predictive distribution, by conformalised quantile regression (Romano, Patterson and
// Candès 2019). Curves give the residual's quantiles, and each is then shifted until the share of
// the held-out rows below it is its level.
#pragma once

#include "distribution/quantile_curves.h"
#include "distribution/support.h"

typedef struct {
    QuantileLevels levels; // none in a zeroed one
    QuantileCurves curves;
    Support support;
} Distribution;

typedef struct {
    QuantileLevels levels; // in any order
    bool is_dense;         // it also has enough other levels to give any probability
    bool are_counts;
} DistributionSettings;

// The curves are fitted to `shaping`, which may be the held-out rows themselves, or have no rows.
Distribution distribution_fit(const Residuals *shaping, const Residuals *held_out,
                              DistributionSettings settings);

// For one of some rows. The level must be one that it was fitted for.
double distribution_quantile(const Distribution *d, const Residuals *rows, size_t row,
                             double level);
double distribution_above(const Distribution *d, const Residuals *rows, size_t row, double limit);

bool distribution_has_level(const Distribution *d, double level);
void distribution_store(Archive *file, Distribution *d);
void distribution_free(Distribution *d);
