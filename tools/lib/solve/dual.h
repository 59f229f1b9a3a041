// The dual problem of support vector classification and regression alike:
//
//     minimise ½βᵀKβ − yᵀβ + ε‖β‖₁   subject to  Σβ = 0,  lower ≤ β ≤ upper.
//
// Classification has ε = 0 and βᵢ = yᵢαᵢ. With the residual r = y − Kβ, raising βᵢ gains rᵢ ∓ ε
// and lowering it costs rᵢ ∓ ε. β is optimal when the best gain is no more than the least cost,
// and the bias lies between the two.
#pragma once

#include "kernel/kernel.h"

#include <math.h>

typedef struct {
    size_t n, p;
    double *x, *lower, *upper;
    double *beta, *residual;
} Dual;

typedef struct {
    Kernel kernel;
    double epsilon;
    double tolerance;   // on the best gain less the least cost
    double cache_bytes; // the most for kernel rows
    double *cache;      // their memory, kept between rounds as fresh pages are slow
    size_t cache_room;
    size_t iterations, most_iterations; // pairs updated
} DualSolver;

// What to add to rᵢ for its gain or its cost. A bound makes them −∞ and +∞.
static inline double gain_offset(const Dual *dual, size_t i, double epsilon) {
    return dual->beta[i] >= dual->upper[i] ? -INFINITY : dual->beta[i] < 0 ? epsilon : -epsilon;
}

static inline double cost_offset(const Dual *dual, size_t i, double epsilon) {
    return dual->beta[i] <= dual->lower[i] ? INFINITY : dual->beta[i] > 0 ? -epsilon : epsilon;
}

// From β = 0, improves β and its residual to within the tolerance, and returns the bias.
double dual_solve(Dual *dual, DualSolver *solver);
void dual_free(Dual *dual);
