// The loop behind nearest.c.
#pragma once

#include "numeric/simd.h"

#include <stddef.h>

enum { BUCKET = 64 }; // rows in a leaf of the tree, stored column by column

// most[d] is infinite for a column of numbers. A column of codes adds that much where they differ.
typedef void SquaredDistances(const float *bucket, const float *point, const float *most,
                              size_t dim, float *out);

SIMD_DECLARE(SquaredDistances, squared_distances);
