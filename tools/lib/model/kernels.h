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
    bool keeps_origin;      // linear and poly leaves stay pinned at 0: see origins.h
} KernelSettings;

#define KERNEL_DEFAULTS                                                                            \
    {                                                                                              \
        .kind = KERNEL_RBF, .gamma = NAN, .lengthscale = NAN, .gamma_scale = NAN, .degree = 3,     \
        .coef0 = 1, .default_gamma = NAN                                                           \
    }

// The default γ is 1/(p · variance of all feature values), as the kernel sees them.
Status resolve_kernel(KernelSettings *settings, const Data *train);
bool sets_kernel_scale(const KernelSettings *settings);
// The settings must have been resolved. A named kernel gets `gammas` equal γs: 1, or one for each
// feature. A parameter that an expression leaves out is 1, or is scaled to the data's spread.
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
