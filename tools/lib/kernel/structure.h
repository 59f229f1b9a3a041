// A kernel tree's structure: what its parameters are, and its terms and columns.
#pragma once

#include "kernel/kernel.h"

typedef enum {
    PARAMETER_VARIANCE,
    PARAMETER_DISTANCE_GAMMA, // 1/(2ℓ²), for a length scale ℓ
    PARAMETER_PERIODIC_GAMMA, // which has no unit
    PARAMETER_DOT_GAMMA,      // which multiplies x·z
    PARAMETER_ALPHA,
    PARAMETER_PERIOD,
} ParameterKind;

typedef struct {
    ParameterKind kind;
    size_t node;
    size_t first, count; // the leaf's columns that it is for
} Parameter;

Parameter *kernel_parameters(const Kernel *kernel, size_t dim); // one for each

size_t kernel_parent(const Kernel *kernel, size_t node); // the root's is itself
Kernel kernel_subtree(const Kernel *kernel, size_t node);
size_t *kernel_terms(const Kernel *kernel, size_t *count); // the nodes that the root adds up

bool kernel_reads(const Kernel *kernel, size_t column);
bool kernel_is_stationary(const Kernel *kernel);

// What to multiply each column by, so that near rows are those that the kernel ties most closely.
// All are 0 if no leaf depends on distance.
double *kernel_metric(const Kernel *kernel, size_t dim);
