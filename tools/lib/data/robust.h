// A column's outliers, and its mean and sd with and without them.
#pragma once

#include "numeric/array.h"

#include <stdbool.h>

// An outlier lies beyond the middle 90% by ten times their width. The shares are of the distinct
// values, so a rare 1 among zeros is no outlier, and a code such as 999999 is one however often it
// occurs.
typedef struct {
    double low, high; // the fences
    Moments all, inliers;
    size_t outlier_count, first_outlier;
    double first_outlier_value;
} RobustStats;

enum { DOMINANT_SD_RATIO = 15 };

RobustStats robust_stats_of(const double *values, size_t count, size_t stride);

static inline bool is_inlier(const RobustStats *stats, double value) {
    return value >= stats->low && value <= stats->high;
}

// Whether the outliers set the column's scale, so that the inliers look alike beside them.
static inline bool outliers_set_scale(const RobustStats *stats) {
    return stats->all.sd > DOMINANT_SD_RATIO * stats->inliers.sd;
}
