#include "numeric/bulk.h"

#include "base/memory.h"

enum { SAMPLED = 2000, FEWEST_TO_TRIM_TWICE = 10 };
static const double REACH = 10;

static void place_fences(Bulk *bulk, const double *sorted, size_t count) {
    bulk->low = -INFINITY;
    bulk->high = INFINITY;
    if (count < 2)
        return;
    const size_t trimmed = min_size(max_size(count / 20, 1), count - 2), last = count - 1;
    const size_t opposite = count < FEWEST_TO_TRIM_TWICE ? 0 : trimmed;
    const double bottom = sorted[trimmed], top = sorted[last - trimmed];
    bulk->low = bottom - REACH * (sorted[last - opposite] - bottom);
    bulk->high = top + REACH * (top - sorted[opposite]);
}

Bulk bulk_of(const double *values, size_t count, size_t stride) {
    Bulk bulk = {0};
    if (count == 0)
        return bulk;
    double *kept = column_of(values, count, stride, 0);
    bulk.all = bulk.near = moments(kept, count, 1);

    const size_t step = count / SAMPLED + 1, sampled = (count + step - 1) / step;
    double *sample = column_of(kept, sampled, step, 0), *sorted = sorted_copy(sample, sampled);
    place_fences(&bulk, sorted, drop_repeats(sorted, sampled));

    for (size_t i = 0; i < count; i++)
        if (bulk_holds(&bulk, kept[i]))
            kept[i - bulk.far_count] = kept[i];
        else if (bulk.far_count++ == 0)
            bulk.first_far = i;
    if (bulk.far_count > 0)
        bulk.near = moments(kept, count - bulk.far_count, 1);
    bulk.first_far_value = values[bulk.first_far * stride];
    free(kept);
    free(sample);
    free(sorted);
    return bulk;
}
