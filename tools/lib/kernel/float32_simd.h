// The two loops behind float32.c.
#pragma once

#include "numeric/simd.h"

#include <stddef.h>

enum { FLOAT32_PANEL = 64, FLOAT32_ROWS = 4, FLOAT32_SUMS = 32 };

// log₂ k(x, z) is the dot product of x's row with z's column, each `width` long.
typedef struct {
    size_t count, width;
    float *rows;
    float *panels; // of FLOAT32_PANEL columns, stored term by term
} Float32Points;

static inline size_t float32_padded(size_t count) {
    return (count + FLOAT32_PANEL - 1) / FLOAT32_PANEL * FLOAT32_PANEL;
}

// For up to FLOAT32_ROWS rows.
typedef void Float32Tile(const Float32Points *points, const size_t *rows, size_t count, float *out);

// Adds the centres from `from` to `to` to out[r], for FLOAT32_SUMS rows. v is padded with zeros.
typedef void Float32Sum(const Float32Points *centers, size_t from, size_t to, const float *v,
                        const float *const *rows, double *out);

SIMD_DECLARE(Float32Tile, float32_tile);
SIMD_DECLARE(Float32Sum, float32_sum);
