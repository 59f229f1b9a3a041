// What the kernel learners share: how a kernel is chosen, reviewed and reported.
#pragma once

#include "model/model.h"
#include "solve/ridge.h"

extern const char *const SOLVER_NAMES[];

typedef struct {
    int kind;
    double gamma, lengthscale, gamma_scale; // ways to set one thing; at most one is not NaN
    size_t degree;
    double coef0;
    double default_gamma;   // from the train rows, where it is needed
    const char *expression; // if there is one, the rest is not used
    bool keeps_origin;      // of linear and poly leaves at 0, however far that is: see origins.h
} KernelSettings;

#define KERNEL_DEFAULTS                                                                            \
    { KERNEL_RBF, NAN, NAN, NAN, 3, 1, NAN, NULL, false }

// The default γ is 1/(p · variance of all feature values), as the kernel sees them.
Status resolve_kernel(KernelSettings *settings, const Data *train);
bool sets_kernel_scale(const KernelSettings *settings);
double chosen_gamma(const KernelSettings *settings);
// Once resolved. A named kernel gets 1 γ, or one for each feature, all alike. What an expression
// leaves out is 1, or else suits the data's spread.
Kernel chosen_kernel(const KernelSettings *settings, const Data *data, size_t gammas);

void place_origins(const KernelSettings *settings, const Data *data, Kernel *kernel);

// Whether a model with a free bias fits alike about any origin, though the kernel is not
// stationary.
bool is_affine(const KernelSettings *settings);

// Warns of features that do not suit the kernel, and returns whether it did.
bool review_kernel(const KernelSettings *settings, const Kernel *kernel,
                   const Diagnostics *diagnostics, bool learns_scale, bool has_free_bias);

void report_kernel(Report *report, const Kernel *kernel, const Names *names);
void report_solver(Report *report, const RidgeSolve *solve);
