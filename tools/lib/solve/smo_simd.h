// The two passes over the variables that each SMO step makes.
#pragma once

#include "numeric/simd.h"

#include <stddef.h>

#define LEAST_CURVATURE 1e-12 // stands in for 0, between duplicate rows

// Arrays of `size`, padded with variables that can move neither way.
typedef struct {
    size_t size;
    double *residual, *gain_offset, *cost_offset, *diagonal;
} SmoState;

// Subtracts step · (a − b) from the residuals. Returns the variable with the best gain after
// that, and sets `gap` to that gain less the least cost.
typedef size_t SmoAdvance(const SmoState *state, double step, const double *a, const double *b,
                          double *gap);

// The variable to lower, as i is raised, for the greatest decrease of the objective.
typedef size_t SmoPartner(const SmoState *state, size_t i, const double *row_i);

SIMD_DECLARE(SmoAdvance, smo_advance);
SIMD_DECLARE(SmoPartner, smo_partner);
