#include "numeric/bulk.h"

#include "base/hash.h"
#include "base/memory.h"

#include <gsl/gsl_sort_double.h>

enum { SAMPLED = 2000, MOST_TRIMMED = SAMPLED / 20, SLOTS = 8192, FEWEST_TO_TRIM_TWICE = 10 };
static const double REACH = 10;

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

static void place_fences(Bulk *bulk, const double *values, size_t value_count) {
    bulk->low = -INFINITY;
    bulk->high = INFINITY;
    double sample[SAMPLED], lowest[MOST_TRIMMED + 1], highest[MOST_TRIMMED + 1];
    const size_t count = sample_distinct(values, value_count, sample);
    if (count < 2)
        return;
    const size_t trimmed = min_size(max_size(count / 20, 1), count - 2);
    const size_t opposite = count < FEWEST_TO_TRIM_TWICE ? 0 : trimmed;
    gsl_sort_smallest(lowest, trimmed + 1, sample, 1, count);
    gsl_sort_largest(highest, trimmed + 1, sample, 1, count);
    const double bottom = lowest[trimmed], top = highest[trimmed];
    bulk->low = bottom - REACH * (highest[opposite] - bottom);
    bulk->high = top + REACH * (top - lowest[opposite]);
}

Bulk bulk_of(const double *values, size_t count, size_t stride) {
    Bulk bulk = {0};
    if (count == 0)
        return bulk;
    double *kept = column_of(values, count, stride, 0);
    bulk.all = bulk.near = moments(kept, count, 1);
    place_fences(&bulk, kept, count);

    for (size_t i = 0; i < count; i++)
        if (bulk_holds(&bulk, kept[i]))
            kept[i - bulk.far_count] = kept[i];
        else if (bulk.far_count++ == 0)
            bulk.first_far = i;
    if (bulk.far_count > 0)
        bulk.near = moments(kept, count - bulk.far_count, 1);
    bulk.first_far_value = values[bulk.first_far * stride];
    free(kept);
    return bulk;
}
