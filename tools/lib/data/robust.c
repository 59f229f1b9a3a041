#include "data/robust.h"

#include "base/hash.h"
#include "base/memory.h"

#include <gsl/gsl_sort_double.h>

enum { SAMPLED = 2000, MOST_TRIMMED = SAMPLED / 20, SLOTS = 8192, FEWEST_TO_TRIM_TWICE = 10 };
static const double REACH = 10; // of the fences, in widths of the middle 90%

// The distinct ones among evenly spaced values, in any order. Returns how many.
static size_t sample_distinct(const double *values, size_t count, double sample[SAMPLED]) {
    uint16_t slots[SLOTS] = {0}; // places in the sample, from 1
    size_t found = 0;
    for (size_t i = 0; i < count; i += count / SAMPLED + 1) {
        size_t at = hash_number(values[i]) % SLOTS;
        while (slots[at] && sample[slots[at] - 1] != values[i])
            at = (at + 1) % SLOTS;
        if (slots[at])
            continue;
        sample[found++] = values[i];
        slots[at] = (uint16_t)found;
    }
    return found;
}

static void place_fences(RobustStats *stats, const double *values, size_t value_count) {
    stats->low = -INFINITY;
    stats->high = INFINITY;
    double sample[SAMPLED], lowest[MOST_TRIMMED + 1], highest[MOST_TRIMMED + 1];
    const size_t count = sample_distinct(values, value_count, sample);
    if (count < 2)
        return;
    const size_t trimmed = min_size(max_size(count / 20, 1), count - 2);
    const size_t opposite = count < FEWEST_TO_TRIM_TWICE ? 0 : trimmed;
    gsl_sort_smallest(lowest, trimmed + 1, sample, 1, count);
    gsl_sort_largest(highest, trimmed + 1, sample, 1, count);
    const double bottom = lowest[trimmed], top = highest[trimmed];
    stats->low = bottom - REACH * (highest[opposite] - bottom);
    stats->high = top + REACH * (top - lowest[opposite]);
}

RobustStats robust_stats_of(const double *values, size_t count, size_t stride) {
    RobustStats stats = {0};
    if (count == 0)
        return stats;
    double *kept = column_of(values, count, stride, 0);
    stats.all = stats.inliers = moments(kept, count, 1);
    place_fences(&stats, kept, count);

    for (size_t i = 0; i < count; i++)
        if (is_inlier(&stats, kept[i]))
            kept[i - stats.outlier_count] = kept[i];
        else if (stats.outlier_count++ == 0)
            stats.first_outlier = i;
    if (stats.outlier_count > 0)
        stats.inliers = moments(kept, count - stats.outlier_count, 1);
    stats.first_outlier_value = values[stats.first_outlier * stride];
    FREE(kept);
    return stats;
}
