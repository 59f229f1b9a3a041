// 95% percentile intervals from resampling the scored rows, widened where resampling their groups
// or stretches of time gives more. They describe the luck of the test rows, and not that of the
// train rows.
#pragma once

#include "eval/metrics.h"

typedef struct {
    Metrics low, high;
} Intervals;

// The metrics of `scored`, less those of `rival` on the same rows if there is one. Only those
// that both have are left.
Metrics metrics_against(const Scored *scored, const Scored *rival);

// Resamples in which a metric is undefined are left out of its interval.
Intervals bootstrap(const Scored *scored, const Scored *rival, size_t resamples, size_t seed);
