// Predictions of a value beside their targets, as a predictive distribution is fitted to them.
#pragma once

#include <stddef.h>

// A row's residual is (y − center) / scale.
typedef struct {
    size_t n;
    double *pred, *center, *scale;
    double *y, *weight;          // which rows that are only to be predicted lack
    size_t *group, *time, *fold; // optional, as in eval/conformity.h
} Residuals;

static inline double residual_at(const Residuals *rows, size_t i) {
    return (rows->y[i] - rows->center[i]) / rows->scale[i];
}

Residuals residuals_subset(const Residuals *rows, const size_t *listed, size_t count);
void residuals_free(Residuals *rows);

// A copy. In time, a stretch whose predictions were all too low might as well have been too high,
// so each row then comes twice: as it is, and with its stretch's mean error reversed.
Residuals residuals_with_either_drift(const Residuals *rows);
