// Kernel ridge without the cubic step: conjugate gradients on (K + λW⁻¹)α = y, preconditioned by
// a sketch of K. K need not be stored. Systems that differ in weights, target or λ share the sketch
// and every kernel tile, and a weight of zero leaves a row out, so a whole cross-validation over
// λ is one solve.
#pragma once

#include "solve/sketch.h"

typedef struct {
    Matrix weight, y; // n rows, and a column for each problem
    const double *lambda;
    size_t lambda_count;
} RidgeSystems; // system s is problem s / lambda_count with λ number s % lambda_count

typedef struct {
    double tolerance; // on ‖residual‖/‖y‖
    size_t most_iterations;
} PcgLimits;

typedef struct {
    size_t iterations;
    double residual; // the worst, computed afresh from α
    bool converged;
} PcgOutcome;

// A sketch sized to balance its own cost against the iterations that it saves, and to leave
// room for solving that many systems together.
Sketch pcg_sketch(const Communicator *comm, const Points *points, double least_lambda,
                  size_t systems);

// Fills a column of `alpha` and of `fitted` = Kα for each system.
PcgOutcome pcg_solve(const Points *points, const Sketch *sketch, RidgeSystems systems,
                     PcgLimits limits, Matrix alpha, Matrix fitted);
