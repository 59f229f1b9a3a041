// The kernels as a textbook writes them, on the C library's functions.
#pragma once

#include "kernel/kernel.h"

#include <math.h>

static inline double textbook_kernel(const Kernel *k, const double *a, const double *b, size_t p) {
    double distance = 0, product = 0;
    for (size_t d = 0; d < p; d++) {
        distance += (a[d] - b[d]) * (a[d] - b[d]);
        product += a[d] * b[d];
    }
    const double r = sqrt(2 * k->gamma * distance);
    const double values[] = {[KERNEL_RBF] = exp(-k->gamma * distance),
                             [KERNEL_LINEAR] = product,
                             [KERNEL_POLY] = pow(k->gamma * product + k->coef0, (double)k->degree),
                             [KERNEL_MATERN12] = exp(-r),
                             [KERNEL_MATERN32] = (1 + sqrt(3) * r) * exp(-sqrt(3) * r),
                             [KERNEL_MATERN52] =
                                 (1 + sqrt(5) * r + 5 * r * r / 3) * exp(-sqrt(5) * r)};
    return values[k->kind];
}
