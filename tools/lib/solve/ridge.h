// Exact kernel ridge regression: α = (K + λW⁻¹)⁻¹(y − mean), by Cholesky or by pcg.h.
#pragma once

#include "data/data.h"
#include "kernel/expansion.h"

enum { SOLVER_AUTO, SOLVER_DIRECT, SOLVER_ITERATIVE };

typedef struct {
    double lambda;
    bool no_center;
    int solver;
    double tolerance; // of the iterative solver, on ‖residual‖/‖y‖
    size_t most_iterations;
} RidgeSettings;

#define RIDGE_DEFAULTS                                                                             \
    { .lambda = 1, .tolerance = 1e-8, .most_iterations = 1000 }

typedef struct {
    int solver; // the one that was used
    size_t iterations;
    double residual;
    double jitter; // added to λ, where the system was singular without it
} RidgeSolve;

Status not_converged(const RidgeSolve *solve, const char *remedy); // a failure

typedef struct {
    Expansion f;
    RidgeSolve solve;
    Matrix factor; // the direct solver's Cholesky factor
} Ridge;

// With several ranks, `data` is this rank's rows, and every rank gets the whole model.
Status ridge_fit(const RidgeSettings *settings, const Kernel *kernel, const Data *data,
                 Ridge *ridge);
void ridge_free(Ridge *ridge);
Status ridge_check(const Kernel *kernel, const Data *data); // kernel_check, on every rank's rows

// The regularisation path: out-of-fold predictions, a row of n for each λ, from work that all of
// them share. Returns false where separate fits are the better way.
bool ridge_cross_validate(const Data *data, const Folds *folds, const Kernel *kernel,
                          const RidgeSettings *settings, const double *lambda, size_t count,
                          double *out);
