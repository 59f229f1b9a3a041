// Each row's loss under a predicted distribution, or under unequal costs. They are computed once,
// so that a resample has only to average them. Each function returns a new array.
#pragma once

#include "eval/scored.h"

enum { DECILES = 9 };

double *decile_levels(void);

// Every row's k-th quantile, from `quantiles`, or else from the normal of `pred` and `sd`.
double *quantiles_at(const Scored *scored, size_t k);

static inline double pinball_loss(double level, double y, double quantile) {
    return y > quantile ? level * (y - quantile) : (1 - level) * (quantile - y);
}

double *pinball_losses(const Scored *scored); // the mean over the levels
double *crps_losses(const Scored *scored);    // the continuous ranked probability score

// A miss costs `ratio` and a false alarm 1, as do a unit short and a unit over.
double *decision_costs(const Scored *scored, double ratio);
double *newsvendor_costs(const Scored *scored, const double *stock, double ratio);
