// Platt scaling: P = 1/(1 + exp(A·f + B)), fitted against the smoothed targets
// (N₊ + 1)/(N₊ + 2) and 1/(N₋ + 2) (Platt 1999).
#pragma once

#include "base/status.h"

#include <stddef.h>

// Held as A·(f − center) + b, so that the scores' origin does not matter.
typedef struct {
    double center, a, b;
} Platt;

Status platt_fit(const double *f, const double *y, size_t n, Platt *platt); // y is ±1
double platt_probability(const Platt *platt, double f);
