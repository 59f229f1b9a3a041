// The values that a target can take, as its rows show them: an amount is not negative and is often
// exactly 0, a rating has a top, and a count is whole.
#pragma once

#include "distribution/residuals.h"
#include "model/platt.h"

// A value that many targets have. Two logistic regressions on the prediction give the chance of
// lying on each side of it.
typedef struct {
    double value;
    double unit; // the mean size of a residual
    bool has_side[2];
    Platt side[2]; // below, and above
} Atom;

typedef struct {
    bool has_floor, has_ceiling, has_atom;
    bool is_whole, rounds; // a quantile is rounded if the whole values are few
    double floor, ceiling;
    Atom atom;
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
