// The half-width of a 95% band, from held-out errors.
#pragma once

#include <stddef.h>

// The ⌈0.95 (n + 1)⌉-th smallest error, as in split conformal prediction, or the largest if there
// are too few. A new error is within it 95% of the time, whatever the errors' tails are.
// With weights, which may be NULL, it is the quantile at that share of them.
double band_reach(const double *errors, const double *weight, size_t n);
