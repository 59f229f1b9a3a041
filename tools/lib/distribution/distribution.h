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

// The curves are fitted to `shaping`, which may be the held-out rows themselves, or have no rows.
// It has the asked levels, and enough others that any between them can be interpolated.
Distribution distribution_fit(const Residuals *shaping, const Residuals *held_out,
                              QuantileLevels asked, bool are_counts);

// For one of some rows.
double distribution_quantile(const Distribution *d, const Residuals *rows, size_t row,
                             double level);
double distribution_above(const Distribution *d, const Residuals *rows, size_t row, double limit);

bool distribution_reaches(const Distribution *d, double level); // past its levels, it is flat
void distribution_store(Archive *file, Distribution *d);
void distribution_free(Distribution *d);
