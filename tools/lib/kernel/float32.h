// The RBF kernel to about six digits, at several times the speed: in single precision, and with
// distances from dot products. It serves a search whose result is then checked exactly.
#pragma once

#include "kernel/float32_simd.h"
#include "kernel/kernel.h"

// The count is 0 unless the kernel is a plain RBF whose rows lie few enough length scales apart.
Float32Points float32_points_new(const Kernel *kernel, const double *x, size_t count, size_t dim);
Float32Points float32_subset(const Float32Points *points, const size_t *rows, size_t count);
void float32_points_free(Float32Points *points);

// The listed rows of K, each padded, one after another.
void float32_fill(const Float32Points *points, const size_t *rows, size_t count, float *out);

// out[i] = Σⱼ k(centre j, point i) v[j], for each i in `rows`
void float32_product(const Float32Points *centers, const double *v, const Float32Points *points,
                     const size_t *rows, size_t count, double *out);
