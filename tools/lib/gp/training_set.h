// What a GP is conditioned on: a kernel, rows with their targets, and the noise of each row.
//
// Each output is a function of its own, with a prior mean of 0 and the kernel K as its prior
// covariance. The targets have the covariance
//
//     A = K + noise · W⁻¹ + group_variance · [rows i and j are in one group].
//
// The last term is a random intercept for each group, as in a mixed model. Without it, a kernel
// would learn to recognise the train groups by their features, which tells nothing of a new group.
#pragma once

#include "kernel/matrices.h"

static const double LEAST_WEIGHT = 1e-100; // keeps a row's noise finite

typedef struct {
    Kernel kernel;
    size_t n, p, outputs;
    double *x, *y;  // n rows of p, and of `outputs`
    double *origin; // optional: it has been taken off x, and will be taken off new rows
    double noise, *weight;
    size_t *group; // optional; the rows of a group are also left out together
    double group_variance;
} TrainingSet;

void training_set_free(TrainingSet *train);

Points training_set_points(const TrainingSet *train);
// A new array: some new rows as the kernel takes them, less any origin.
double *about_origin(const TrainingSet *train, const double *x, size_t rows);

// Both write a lower triangle. The first fills it with A, and the second adds A − K to it.
void target_covariance(const TrainingSet *train, Matrix out);
void add_noise(const TrainingSet *train, Matrix k);

// Derivatives by the logarithms of the hyper-parameters, and optionally by the rows' features.
typedef struct {
    double *by_kernel, by_noise, by_group_variance, *by_rows;
} CovarianceGradient;

// Applies the chain rule to a loss whose derivative by A is M, as kernel/gradient.h does.
void covariance_gradient(const TrainingSet *train, const Points *points, Matrix m,
                         CovarianceGradient *gradient);
