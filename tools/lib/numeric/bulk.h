// Where most of a column's values lie, and which lie far from them.
#pragma once

#include "numeric/array.h"

#include <stdbool.h>

// A value is far if it lies ten times the width of the middle 90% beyond them. The shares are of
// the distinct values, so a rare 1 among zeros is not far, and a code such as 999999 is however
// often it occurs.
typedef struct {
    double low, high; // the fences
    Moments all, near;
    size_t far_count, first_far;
    double first_far_value;
} Bulk;

Bulk bulk_of(const double *values, size_t count, size_t stride);

static inline bool bulk_holds(const Bulk *bulk, double value) {
    return value >= bulk->low && value <= bulk->high;
}

// Whether the far values set the column's scale, so that the others look alike beside them.
static inline bool bulk_is_swamped(const Bulk *bulk) {
    return bulk->all.sd > 15 * bulk->near.sd;
}
