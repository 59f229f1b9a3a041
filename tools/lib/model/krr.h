// Kernel ridge regression, exact or on centres drawn from the rows.
#pragma once

#include "model/kernels.h"

typedef struct {
    KernelSettings kernel;
    RidgeSettings ridge;
    size_t centers; // SIZE_MAX for an exact fit
    size_t seed;
} KrrSettings;

#define KRR_DEFAULTS                                                                               \
    { KERNEL_DEFAULTS, RIDGE_DEFAULTS, SIZE_MAX, 0 }

extern const ModelType KRR; // its model is a Ridge
