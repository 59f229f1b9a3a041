// What the kernel learners share: how a kernel is chosen, reported, reviewed and stored.
#pragma once

#include "model/model.h"
#include "solve/ridge.h"

enum { HIGHEST_DEGREE = 50 };

extern const char *const KERNEL_NAMES[], *const SOLVER_NAMES[];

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
Kernel chosen_kernel(const KernelSettings *settings);

// Warns of features that do not suit the kernel.
void review_kernel(const KernelSettings *settings, const Survey *survey, bool learns_scale,
                   bool has_free_bias);

void report_kernel(Report *report, const Kernel *kernel);
void report_solver(Report *report, const Ridge *ridge);
void store_expansion(Archive *file, Expansion *f, size_t dim, size_t outputs);
