// A random intercept for each group of rows, as in a mixed model: rows of one group have a further
// covariance, the group variance. Without it, a kernel would learn to recognise the train groups by
// their features, which tells nothing of a new one.
#pragma once

#include "data/data.h"
#include "kernel/matrices.h"

typedef struct {
    const size_t *group; // for each row; not read if the variance is 0
    double variance;
} GroupEffects;

// Adds their covariance to the lower triangle of K.
void group_effects_add(GroupEffects effects, Matrix k);
// Σᵢⱼ Mᵢⱼ ∂Kᵢⱼ/∂ln variance, as in kernel/gradient.h.
double group_effects_gradient(GroupEffects effects, Matrix m);

void store_groups(Archive *file, size_t **group, size_t rows);

// For a solver that takes only a kernel, the group becomes one more column after the p features.
Kernel kernel_with_groups(const Kernel *kernel, size_t p, double variance);
double *rows_with_groups(const Data *data); // a new array
