// Kernel ridge regression, exact or on Nyström centres drawn from the rows.
#pragma once

#include "model/kernels.h"

typedef struct {
    KernelSettings kernel;
    RidgeSettings ridge;
    size_t centers; // SIZE_MAX for an exact fit
    size_t seed;
} KrrSettings;

#define KRR_DEFAULTS                                                                               \
    { .kernel = KERNEL_DEFAULTS, .ridge = RIDGE_DEFAULTS, .centers = SIZE_MAX }

extern const ModelType KRR; // its model is a Ridge
