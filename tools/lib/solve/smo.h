// Sequential minimal optimisation of the problem in dual.h, a pair of variables at a time, with
// the second-order choice of pair (Fan, Chen and Lin 2005) and a bounded cache of kernel rows.
#pragma once

#include "kernel/matrices.h"
#include "solve/dual.h"

// What lasts from one solve to the next.
typedef struct {
    const Kernel *kernel;
    double cache_bytes;                 // the most for kernel rows
    size_t iterations, most_iterations; // pairs updated
    double *cache;                      // the rows' memory, kept as fresh pages are slow
    size_t cache_room;
} Smo;

// Improves β and its residual until the best gain is within `tolerance` of the least cost.
Status smo_solve(Smo *smo, Dual *dual, double tolerance);
void smo_free(Smo *smo);
