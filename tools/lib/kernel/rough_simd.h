// The two loops behind rough.c, for up to ROUGH_ROWS rows at a time.
#pragma once

#include "kernel/rough.h"
#include "numeric/simd.h"

enum { ROUGH_ROWS = 4 };

typedef void RoughTile(const RoughPoints *points, const size_t *rows, size_t count, float *out);

// Adds the centres from `from` to `to` to out[r], for ROUGH_ROWS rows in a row. v is padded with
// zeros.
typedef void RoughSum(const RoughPoints *centers, size_t from, size_t to, const float *v,
                      const float *rows, double *out);

SIMD_DECLARE(RoughTile, rough_tile);
SIMD_DECLARE(RoughSum, rough_sum);
