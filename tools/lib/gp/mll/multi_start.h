// The multi-start search for the greatest marginal likelihood. named_kernel.h and
// composite_kernel.h choose where its restarts begin, which rows they see, and how many go on.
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
    double best_scale;       // σ² there
    bool converged;
} Restart;

// Starts at `amplitude` times the kernel, whose parameters are held until the caller gives them
// coordinates. The nuisance parameters are free, where the data can show them.
Restart restart_new(const SearchPlan *plan, const Kernel *kernel, double amplitude);

enum { MOST_RESTARTS = 16 };

typedef struct {
    Criterion criterion;
    Restart restarts[MOST_RESTARTS]; // which it owns; the best comes first once they are optimised
    size_t count;
    bool side_by_side; // each restart gets a thread, and a copy of the criterion's blocks
    size_t evaluations_of_copies;
} MultiStart;

void multi_start_add(MultiStart *m, Restart restart);
// Moves each restart to the best point that L-BFGS finds, until a step gains less than `tolerance`
// nats. Then the best `survivors` of them are kept.
void multi_start_optimize(MultiStart *m, double tolerance, size_t most_evaluations,
                          size_t survivors);
// Evaluates a challenger to a lone restart, keeps the better, and returns whether it won.
bool multi_start_challenge(MultiStart *m, Restart challenger);
// Whether the best likelihood is hardly better than that without the features.
bool is_all_noise(const MultiStart *m);

typedef struct {
    double log_likelihood;
    size_t rows;   // that it is of
    size_t blocks; // more than one for the sum over neighbourhoods, and none for Vecchia's
    size_t evaluations;
    bool converged, is_all_noise;
} SearchOutcome;

// Gives the prior the best restart's hyper-parameters, and frees the search.
Status multi_start_finish(MultiStart *m, Prior *prior, SearchOutcome *outcome);
