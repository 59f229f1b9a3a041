// Points laid out for vector code: panels of PANEL points, each stored feature by feature.
#pragma once

#include "kernel/formula.h"
#include "numeric/matrix.h"

enum { PANEL = 16, MOST_SUMS = 32 };

typedef struct {
    size_t count, dim;
    double *at;
} Panels;

static inline size_t padded(size_t count) {
    return (count + PANEL - 1) / PANEL * PANEL;
}

Panels panels_of(const double *rows, size_t count, size_t dim);

// These two are tile_simd.h's, on any number of points.
void panels_fill(const Formula *formula, bool slope, Panels points, size_t from, const double *x,
                 Matrix out);
void panels_add_product(const Formula *formula, Panels points, const double *v, const double *x,
                        size_t rows, double *out);
