// The two loops behind rough.c.
#pragma once

#include "numeric/simd.h"

#include <stddef.h>

enum { ROUGH_PANEL = 64, ROUGH_ROWS = 4, ROUGH_SUMS = 32 };

// log₂ k(x, z) is the dot product of x's row with z's column, each `width` long.
typedef struct {
    size_t count, width;
    float *rows;
    float *panels; // of ROUGH_PANEL columns, stored term by term
} RoughPoints;

static inline size_t rough_padded(size_t count) {
    return (count + ROUGH_PANEL - 1) / ROUGH_PANEL * ROUGH_PANEL;
}

// For up to ROUGH_ROWS rows.
typedef void RoughTile(const RoughPoints *points, const size_t *rows, size_t count, float *out);

// Adds the centres from `from` to `to` to out[r], for ROUGH_SUMS rows. v is padded with zeros.
typedef void RoughSum(const RoughPoints *centers, size_t from, size_t to, const float *v,
                      const float *const *rows, double *out);

SIMD_DECLARE(RoughTile, rough_tile);
SIMD_DECLARE(RoughSum, rough_sum);
