// smo_simd.h in single precision, for a kernel whose diagonal is 1.
#pragma once

#include "numeric/simd.h"

#include <stddef.h>

#define LEAST_ROUGH_CURVATURE 1e-5F

typedef struct {
    size_t size;
    float *residual, *gain_offset, *cost_offset;
} RoughState;

typedef size_t RoughAdvance(const RoughState *state, float step, const float *a, const float *b,
                            float *gap);
typedef size_t RoughPartner(const RoughState *state, size_t i, const float *row_i);

SIMD_DECLARE(RoughAdvance, rough_advance);
SIMD_DECLARE(RoughPartner, rough_partner);
