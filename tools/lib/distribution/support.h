// The values that a target can take, as its rows show them: an amount is not negative and is often
// exactly 0, a rating has a top, and a count is whole.
#pragma once

#include "distribution/residuals.h"
#include "model/platt.h"

typedef struct {
    bool has_floor, has_ceiling, is_whole;
    double floor, ceiling;
    bool has_hurdle; // many targets lie on the floor
    Platt hurdle;    // the chance of that, from how many scales the prediction is above it
} Support;

Support support_fit(const Residuals *rows, bool are_counts);
void support_store(Archive *file, Support *support);

// These correct what a continuous distribution gives for a row: its quantile at a level, and its
// share at or below a limit. That share is to be read at `continuous_limit`.
double supported_quantile(const Support *support, const Residuals *rows, size_t row, double level,
                          double quantile);
double supported_share(const Support *support, const Residuals *rows, size_t row, double limit,
                       double share);
double continuous_limit(const Support *support, double limit);
