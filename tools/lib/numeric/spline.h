// One feature's B-spline basis, on GSL.
#pragma once

#include <stddef.h>

// Cubic, with knots at quantiles. A feature with few distinct values is instead piecewise linear,
// with a knot at each, and a constant one has no basis. Beyond the end knots a spline is level.
typedef struct {
    size_t order; // 4 or 2
    size_t knot_count;
    double *knots; // strictly rising
} Spline;

Spline spline_new(const double *values, size_t count, size_t most_knots);
size_t spline_size(const Spline *spline);

// Adds the basis at x[i · x_stride] to the zeros from out[i · out_stride] on.
void spline_basis(const Spline *spline, const double *x, size_t x_stride, size_t rows, double *out,
                  size_t out_stride);
