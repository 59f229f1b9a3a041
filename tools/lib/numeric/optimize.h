// Smooth minimisation within a box, on NLopt.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Returns the value at x and fills the gradient. Infinity marks a point that cannot be evaluated.
typedef double Objective(const double *x, double *gradient, void *context);

typedef struct {
    size_t dimension;
    const double *lower, *upper;
    double tolerance;   // stop when a step gains less than this
    double level_slope; // a minimum has no slope steeper than this
    size_t most_evaluations;
} Search;

typedef struct {
    double value;
    size_t evaluations;
    bool converged; // judged by the slope at the end
} Minimum;

// Moves x to the best point found.
Minimum minimize(Objective *objective, void *context, Search search, double *x);
