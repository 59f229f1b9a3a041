// The two loops behind panels.c. Both run on one thread, and `from` is a multiple of PANEL.
#pragma once

#include "kernel/formula.h"
#include "numeric/matrix.h"
#include "numeric/simd.h"

// Points laid out for vector code: panels of PANEL points, each stored feature by feature.
enum { PANEL = 16, MOST_SUMS = 32 };

typedef struct {
    size_t count, dim;
    double *at;
} Panels;

static inline size_t padded(size_t count) {
    return (count + PANEL - 1) / PANEL * PANEL;
}

static inline size_t panel_offset(size_t dim, size_t point, size_t d) {
    return (point / PANEL * dim + d) * PANEL + point % PANEL;
}

// out(j, i) = k(point from + j, row i). With `slope`, it is instead −dk/dΣ|x − z| for a kernel of
// the L1 distance, −(dk/dr)/r for another stationary one, and dk/d(x·z) for the rest.
typedef void KernelTile(const Formula *formula, bool slope, Panels points, size_t from,
                        const double *x, Matrix out);

// out[i] += Σ k(point j, row i) v[j] over from ≤ j < to. v is padded with zeros, and there are
// MOST_SUMS rows at most.
typedef void KernelSum(const Formula *formula, Panels points, size_t from, size_t to,
                       const double *v, const double *x, size_t rows, double *out);

SIMD_DECLARE(KernelTile, kernel_tile);
SIMD_DECLARE(KernelSum, kernel_sum);
