// The RBF kernel to about six digits, at several times the speed: in single precision, and with
// distances from dot products. It serves a search whose result is then checked exactly.
#pragma once

#include "kernel/kernel.h"
#include "kernel/rough_simd.h"

// There are none if the kernel is another, or if the rows lie too many length scales apart.
RoughPoints rough_points_new(const Kernel *kernel, const double *x, size_t count, size_t dim);
RoughPoints rough_subset(const RoughPoints *points, const size_t *rows, size_t count);
void rough_points_free(RoughPoints *points);

// The listed rows of K, each padded, one after another.
void rough_fill(const RoughPoints *points, const size_t *rows, size_t count, float *out);

// out[i] = Σⱼ k(centre j, point i) v[j], for each i in `rows`
void rough_product(const RoughPoints *centers, const double *v, const RoughPoints *points,
                   const size_t *rows, size_t count, double *out);
