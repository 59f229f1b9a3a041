// Gaussian process regression and classification, with the prior covariance variance · k.
#pragma once

#include "model/kernels.h"

typedef struct {
    KernelSettings kernel;
    RidgeSettings ridge;    // its λ is set from the noise
    double variance, noise; // for a standardised target
    bool fixed, ard, classify;
    bool mean_only; // no spread is wanted, so regression need not factor K
    bool latent;    // the sd is that of the function, without the noise
    size_t seed;
} GpSettings;

#define GP_DEFAULTS                                                                                \
    { KERNEL_DEFAULTS, RIDGE_DEFAULTS, .variance = 1, .noise = 0.1 }

extern const ModelType GP;
