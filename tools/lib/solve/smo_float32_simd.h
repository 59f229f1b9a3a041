// smo_simd.h in single precision, for a kernel whose diagonal is 1.
#pragma once

#include "numeric/simd.h"

#include <stddef.h>

#define LEAST_FLOAT32_CURVATURE 1e-5F

typedef struct {
    size_t size;
    float *residual, *gain_offset, *cost_offset;
} Float32State;

typedef size_t Float32Advance(const Float32State *state, float step, const float *a, const float *b,
                              float *gap);
typedef size_t Float32Partner(const Float32State *state, size_t i, const float *row_i);

typedef void Float32AddRow(float *sums, float factor, const float *row, size_t size);

SIMD_DECLARE(Float32AddRow, float32_add_row);
SIMD_DECLARE(Float32Advance, float32_advance);
SIMD_DECLARE(Float32Partner, float32_partner);
