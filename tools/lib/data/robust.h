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
    size_t outlier_count, first_outlier;
    double first_outlier_value;
} RobustStats;

RobustStats robust_stats_of(const double *values, size_t count, size_t stride);

static inline bool is_inlier(const RobustStats *robust, double value) {
    return value >= robust->low && value <= robust->high;
}

// Whether the far values set the column's scale, so that the others look alike beside them.
static inline bool outliers_set_scale(const RobustStats *robust) {
    return robust->all.sd > 15 * robust->near.sd;
}
