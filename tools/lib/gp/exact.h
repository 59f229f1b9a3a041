// The exact posterior, from the Cholesky factor of the targets' covariance A = LLᵀ. With k the
// covariances between z and the train rows, the mean at z is kᵀα for α = A⁻¹y, and the variance is
// k(z, z) − ‖L⁻¹k‖² (Rasmussen and Williams 2006, algorithm 2.1).
#pragma once

#include "gp/predictive.h"
#include "gp/training_set.h"
#include "solve/ridge.h"

typedef struct {
    double *alpha;    // n for each output
    Matrix factor;    // L, or nothing where means are all that is needed
    bool is_inverted; // the factor is L⁻¹
    bool is_centered; // y has had its own mean taken off, which leave-out then takes anew
} Exact;

Exact exact_new(size_t rows, size_t outputs); // allocates α and the factor
double exact_bytes(size_t rows);              // that predictive variances take
void exact_free(Exact *exact);

// Computes α and the factor, in arrays from exact_new. False where A is numerically singular.
bool exact_solve(const TrainingSet *train, const Exact *exact);

// Finds α for one centred output as kernel ridge does, which may iterate and leave no factor. Any
// jitter that it takes is added to the set's noise.
Status exact_solve_by_ridge(TrainingSet *train, RidgeSettings solver, Exact *exact,
                            RidgeSolve *solve);

// The mean function. It borrows its arrays, among them a bias for each output.
Expansion exact_mean(const TrainingSet *train, const Exact *exact, double *bias);

// See posterior.h.
Status exact_fit(const TrainingSet *train, Exact *exact, GpNeed need);
Predictive exact_predict(const TrainingSet *train, const Exact *exact, const double *x, size_t rows,
                         GpNeed need);
Predictive exact_leave_out(const TrainingSet *train, const Exact *exact, const size_t *rows,
                           size_t count);
