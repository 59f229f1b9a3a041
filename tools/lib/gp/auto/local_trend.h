// Carries a short series forward, as a local linear trend.
#pragma once

#include <stddef.h>

typedef struct {
    double mean, variance;
} Projection;

// Predicts the value at `future`, from n > 3 values at rising times, which lie about 1 apart.
Projection local_trend(const double *time, const double *value, size_t n, double future);
