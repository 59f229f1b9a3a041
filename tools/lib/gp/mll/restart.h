// What the searches of search.h and tree_search.h share: what they are given, how they put a
// criterion to the optimiser, and what they say of where they ended.
#pragma once

#include "gp/mll/criterion.h"

typedef struct {
    const Likelihood *likelihood;
    const Data *data; // a regression target is standardised
    size_t neighbors; // or 0
    size_t seed;
} SearchPlan;

// Where a search starts them. Those that the data cannot show are 0, and stay so.
Nuisance first_nuisance(const Likelihood *likelihood, const Data *data);

// Evaluates the criterion at x, and fills the gradient of its log likelihood by x.
typedef Evidence Evaluate(const double *x, double *gradient, void *context);

typedef struct {
    Criterion *criterion;
    Evaluate *evaluate;
    void *context;
    size_t dimension;
    const double *lower, *upper;
    double tolerance; // the climb ends when a step gains less than this many nats
    size_t most_evaluations;
} Climb;

typedef struct {
    double log_likelihood;
    bool is_peak;
} Summit;

// Moves x and the nuisance parameters together, to the best point that it finds.
Summit climb_criterion(const Climb *climb, double *x, Nuisance *nuisance);

typedef struct {
    double log_likelihood;
    size_t rows;   // that it is of
    size_t blocks; // more than one for the sum over neighbourhoods, and none for Vecchia's
    size_t evaluations;
    bool is_peak;
    bool is_all_noise; // the likelihood is no better than without the features
} SearchOutcome;

SearchOutcome outcome_of(const Criterion *criterion, Summit summit, Nuisance nuisance);
Status outcome_status(const SearchOutcome *outcome);
