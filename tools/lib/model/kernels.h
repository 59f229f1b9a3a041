// What the kernel learners share: how a kernel is chosen, reviewed and reported.
#pragma once

#include "model/model.h"
#include "solve/ridge.h"

extern const char *const SOLVER_NAMES[];

typedef struct {
    int kind;
    double gamma, lengthscale, gamma_scale; // ways to set one thing; all but one at most are NaN
    size_t degree;
    double coef0;
    double default_gamma; // from the train rows, where it is needed
} KernelSettings;

#define KERNEL_DEFAULTS                                                                            \
    { KERNEL_RBF, NAN, NAN, NAN, 3, 1, NAN }

// The default γ is 1/(p · variance of all feature values).
Status resolve_kernel(KernelSettings *settings, const Data *train);
bool sets_kernel_scale(const KernelSettings *settings);
double chosen_gamma(const KernelSettings *settings);
Kernel chosen_kernel(const KernelSettings *settings,
                     size_t gammas); // all alike; 1, or one for each feature

// Whether a model with a free bias fits alike about any origin, though the kernel is not
// stationary.
bool is_affine(const KernelSettings *settings);

// Warns of features that do not suit the kernel, and returns whether it did.
bool review_kernel(const KernelSettings *settings, const Survey *survey, bool learns_scale,
                   bool has_free_bias);

void report_kernel(Report *report, const Kernel *kernel);
void report_solver(Report *report, const RidgeSolve *solve);
