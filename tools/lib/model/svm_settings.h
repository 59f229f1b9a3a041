// The settings of svm and svr, and how many classes share out their machines.
#pragma once

#include "model/kernels.h"
#include "solve/decomposition.h"

typedef struct {
    KernelSettings kernel;
    MachineSettings machine;
} SvmSettings;

#define SVM_DEFAULTS                                                                               \
    {                                                                                              \
        KERNEL_DEFAULTS, {                                                                         \
            .cost = 1, .epsilon = 0.1, .tolerance = 1e-3, .cache_megabytes = 800                   \
        }                                                                                          \
    }

// Which of a class's outputs belongs to its machine against `other`.
static inline size_t output_against(size_t own, size_t other) {
    return other - (other > own);
}
