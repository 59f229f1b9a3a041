// Sequential minimal optimisation of the problem in dual.h, a pair of variables at a time, with
// the second-order choice of pair (Fan, Chen and Lin 2005) and a bounded cache of kernel rows.
#pragma once

#include "kernel/float32.h"
#include "kernel/matrices.h"
#include "solve/dual.h"
#include "solve/row_cache.h"

#include <float.h>

static const double FLOAT32_RESOLUTION = 100 * FLT_EPSILON; // a smaller share of a value is lost

// What lasts from one solve to the next.
typedef struct {
    RowCache cache;
    const float *gram; // optional, in its place in single precision: all the padded rows of K
    size_t iterations, most_iterations; // pairs updated
} Smo;

// Improves β and its residual until the best gain is within `tolerance` of the least cost.
Status smo_solve(Smo *smo, Dual *dual, const Points *points, double tolerance);

// The same in float32. `bias` is about where the free variables' residuals lie. Returns false if it
// ran out of steps.
bool smo_solve_float32(Smo *smo, Dual *dual, const Float32Points *points, double bias,
                       double tolerance);

bool suits_single_precision(const Dual *dual);            // whose residuals are still the targets
void smo_subtract_gram(const Smo *smo, const Dual *dual); // takes Kβ off those

// The gap to settle for in single precision, once β has moved this far since its residuals were
// exact.
double float32_tolerance(double tolerance, double distance);
