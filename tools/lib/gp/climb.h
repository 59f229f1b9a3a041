// What the searches of search.h and tree_search.h share: what they are given, how they put a
// criterion to the optimiser, and what they say of where they ended.
#pragma once

#include "gp/criterion.h"
#include "numeric/optimize.h"

typedef struct {
    const Likelihood *likelihood;
    const Data *data; // a regression target is standardised
    size_t neighbors; // or 0
    size_t seed;
} SearchPlan;

// The optimiser sees minus the log likelihood in these units, which make L-BFGS's first step of a
// sensible length.
double climb_unit(const Criterion *criterion);

// Its settings for a climb that ends when a step gains less than `tolerance` nats.
Search climb_within(const Criterion *criterion, size_t dimension, const double *lower,
                    const double *upper, double tolerance, size_t most_evaluations);

typedef struct {
    double log_likelihood;
    size_t rows;   // that it is of
    size_t blocks; // more than one for the sum over neighbourhoods, and none for Vecchia's
    size_t evaluations;
    bool is_peak;
    bool is_all_noise; // the likelihood is no better than without the features
} SearchOutcome;

SearchOutcome outcome_of(const Criterion *criterion, double height, bool is_peak);
Status outcome_status(const SearchOutcome *outcome);
