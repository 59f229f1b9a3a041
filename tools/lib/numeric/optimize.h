// Smooth minimisation, by NLopt's L-BFGS within a box, or by Adam where the gradient is stochastic.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Returns the value at x, and writes or adds its gradient to an array of zeros. Infinity marks a
// point that cannot be evaluated.
typedef double Objective(const double *x, double *gradient, void *context);

// Adam (Kingma and Ba 2015). Its learning rate falls to 0 over the second half of the steps.
typedef struct {
    double rate;
    double first_decay, second_decay; // of the gradient's two moments
} Adam;

typedef struct {
    size_t dimension;
    const double *lower, *upper;
    double tolerance;          // stop when a step gains less than this
    double gradient_tolerance; // on the projected gradient's largest entry, at a minimum
    size_t most_evaluations;
    const Adam *adam; // optional: takes that many steps, with no bounds and no test of convergence
} Search;

typedef struct {
    double value;
    size_t evaluations;
    bool converged; // judged by the gradient at the end
} Minimum;

// Moves x to the best point that L-BFGS finds, or to Adam's last.
Minimum minimize(Objective *objective, void *context, Search search, double *x);
