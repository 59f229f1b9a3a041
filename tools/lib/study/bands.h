// Whether a column is the target rounded, or cut into bands.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// The rows that share a value of `x` must have a range of `y` to themselves, and those ranges must
// meet at sharp edges. A strong cause makes ranges that overlap, or that thin out before they meet.
bool are_bands_of(const double *x, const double *y, size_t count);
