// The exponential of exp_lanes.h, for code that is not built for each instruction set.
#pragma once

#include "numeric/simd.h"

#include <stddef.h>

typedef void ExpMinusEach(double *t, size_t count); // t becomes e⁻ᵗ, for t ≥ 0

SIMD_DECLARE(ExpMinusEach, exp_minus_each);
