// Every kernel value in the library comes from here.
//
//   rbf     exp(−γd²)             matern12   e⁻ʳ
//   linear  x·z                   matern32   (1 + √3r) exp(−√3r)
//   poly    (γx·z + coef0)^degree matern52   (1 + √5r + 5r²/3) exp(−√5r)
//
// with d = ‖x − z‖ and r = d/ℓ, where γ = 1/(2ℓ²). d² is summed from differences, never from
// ‖x‖² + ‖z‖² − 2x·z, so it is accurate far from the origin and never negative.
#pragma once

#include "base/status.h"
#include "numeric/data.h"
#include "numeric/matrix.h"

enum { KERNEL_RBF, KERNEL_LINEAR, KERNEL_POLY, KERNEL_MATERN12, KERNEL_MATERN32, KERNEL_MATERN52 };

typedef struct {
    int kind;
    double gamma;
    size_t degree;
    double coef0;
} Kernel;

static inline void kernel_free(Kernel *kernel) {
    (void)kernel;
}

static inline bool kernel_is_stationary(const Kernel *kernel) {
    return kernel->kind != KERNEL_LINEAR && kernel->kind != KERNEL_POLY;
}

// Points laid out for vector code: panels of PANEL points, each stored feature by feature.
enum { PANEL = 16 };

typedef struct {
    size_t count, dim;
    const double *rows; // borrowed
    double *panels;
} Points;

Points points_new(const double *rows, size_t count, size_t dim);
void points_free(Points *points);

static inline size_t padded(size_t count) {
    return (count + PANEL - 1) / PANEL * PANEL;
}

double *kernel_diagonal(const Kernel *kernel, const double *x, size_t count, size_t dim);
Status kernel_check(const Kernel *kernel, const double *x, size_t count,
                    size_t dim); // for overflow

// out(j, i) = k(point j, row i of x), for as many of each as `out` has room for.
void kernel_matrix(const Kernel *kernel, const Points *points, const double *x, Matrix out);

// The lower triangle of K, the points against themselves.
void kernel_gram(const Kernel *kernel, const Points *points, Matrix out);

// out(c, i) = Σⱼ k(point j, row i of x) v(j, c), without holding the kernel matrix.
// With one column, a row's result does not depend on the rows beside it or on the thread count.
void kernel_product(const Kernel *kernel, const Points *points, Matrix v, const double *x,
                    Matrix out);

// out = KV, computing each pair once. With several `parts`, the results of all add up to that.
void kernel_gram_product(const Kernel *kernel, const Points *points, Matrix v, size_t part,
                         size_t parts, Matrix out);

// Σᵢⱼ Mᵢⱼ ∂Kᵢⱼ/∂ln ℓ for a symmetric M, which is destroyed. Stationary kernels give one term per
// feature, as if each had its own length scale; the others put it all in the first.
void kernel_gradient(const Kernel *kernel, const Points *points, Matrix m, double *gradient);
