// One restart of a search by marginal likelihood: its hyper-parameters, and their optimisation.
// named_kernel.h and composite_kernel.h choose where the restarts begin and which rows they see.
#pragma once

#include "gp/mll/criterion.h"

typedef struct {
    const Likelihood *likelihood;
    const Data *data; // a regression target is standardised
    size_t neighbors; // or 0
    size_t seed;
} SearchPlan;

// The optimiser moves a parameter θ along x = stretch · (ln θ − origin), between two bounds on x.
typedef struct {
    double stretch; // 0 holds the parameter
    double origin, lower, upper;
    bool is_tied; // it shares the x of the parameter before it
} Coordinate;

typedef struct {
    // Its kernel is an amplitude times the prior's. A scale above 0 follows the amplitude, as its
    // reciprocal, which leaves the prior's kernel to hold the variances.
    Hyperparameters at;
    Coordinate *coordinates; // of the kernel's parameters, and then of the nuisance parameters
    double log_likelihood;   // on the criterion that it last saw; −∞ before any
    bool converged;
} Restart;

// It holds all of the kernel's parameters. The nuisance parameters that the data can show move.
Restart restart_new(const SearchPlan *plan, const Kernel *kernel, double amplitude);
void restart_free(Restart *restart);

void restart_evaluate(Restart *restart, Criterion *criterion);
// Moves it to the best point that L-BFGS finds, until a step gains less than `tolerance` nats.
void restart_optimize(Restart *restart, Criterion *criterion, double tolerance,
                      size_t most_evaluations);
// Whether its likelihood is hardly better than that without the features.
bool is_all_noise(const Restart *restart, const Criterion *criterion);

typedef struct {
    double log_likelihood;
    size_t rows;   // that it is of
    size_t blocks; // more than one for the sum over neighbourhoods, and none for Vecchia's
    size_t evaluations;
    bool converged, is_all_noise;
} SearchOutcome;

// Ends a search, and gives the prior the best restart's hyper-parameters.
Status restart_finish(const Restart *best, const Criterion *criterion, Prior *prior,
                      SearchOutcome *outcome);
