// The dual problem of support vector classification and regression alike:
//
//     minimise ½βᵀKβ − yᵀβ + ε‖β‖₁   subject to  Σβ = 0,  lower ≤ β ≤ upper.
//
// Classification has ε = 0 and βᵢ = yᵢαᵢ. With the residual r = y − Kβ, raising βᵢ gains rᵢ ∓ ε
// and lowering it costs rᵢ ∓ ε. β is optimal when the best gain is no more than the least cost,
// and the bias lies between the two. The excess of the gain over the cost is the KKT gap.
#pragma once

#include "data/data.h"

#include <math.h>

typedef struct {
    size_t n;
    double epsilon;
    double *lower, *upper;
    double *beta, *residual;
} Dual;

// What to add to rᵢ for its gain or its cost. A bound makes them −∞ and +∞.
static inline double gain_offset(const Dual *dual, size_t i) {
    return dual->beta[i] >= dual->upper[i] ? -INFINITY
           : dual->beta[i] < 0             ? dual->epsilon
                                           : -dual->epsilon;
}

static inline double cost_offset(const Dual *dual, size_t i) {
    return dual->beta[i] <= dual->lower[i] ? INFINITY
           : dual->beta[i] > 0             ? -dual->epsilon
                                           : dual->epsilon;
}

// At β = 0. Row i's cost is `cost` times its weight. `offset` is taken off a regression target.
Dual dual_new(const Data *data, double cost, double epsilon, double offset);
// A warm start from the solution at a cost no larger. It sets β, but not the residuals.
void dual_start_at(const Dual *dual, const double *beta);
Dual dual_subset(const Dual *dual, const size_t *rows, size_t count);
void dual_free(Dual *dual);

typedef struct {
    double best_gain, least_cost;
    size_t best_to_raise, best_to_lower;
    size_t free_count;
    double bias; // the mean over the free variables, or else the middle of the gap
} Optimality;

Optimality optimality_of(const Dual *dual);

static inline double gap_of(Optimality s) {
    return s.best_gain - s.least_cost;
}

// Raises βᵢ and lowers βⱼ by `wanted`, or up to a bound or the kink at zero. Returns the step.
double dual_move_pair(Dual *dual, size_t i, size_t j, double wanted);
