// A column's fences, against their definition on its sorted distinct values.
#include "data/robust.h"
#include "base/memory.h"
#include "expect.h"

// `grain` rounds the values, so that many repeat, 0 and −0 among them.
static void check_fences(Random *random, size_t count, double grain) {
    double *values = normals(random, count);
    for (size_t i = 0; i < count; i++)
        values[i] = round(values[i] / grain) * grain;
    double *sorted = sorted_copy(values, count);
    const size_t distinct = drop_repeats(sorted, count), cut = max_size(distinct / 20, 1);
    const double bottom = sorted[cut], top = sorted[distinct - 1 - cut];
    const RobustStats robust = robust_stats_of(values, count, 1);
    EXPECT(distinct >= 10 && robust.low == bottom - 10 * (top - bottom) &&
               robust.high == top + 10 * (top - bottom),
           "%zu values, %zu distinct, have fences at %g and %g", count, distinct, robust.low,
           robust.high);
    FREE(values);
    FREE(sorted);
}

// Past 2,000 values only some are looked at, and still every far one is counted.
static void check_far_values(Random *random, size_t count) {
    double *values = normals(random, count);
    values[7] = values[count - 1] = 999999;
    const RobustStats robust = robust_stats_of(values, count, 1);
    EXPECT(robust.outlier_count == 2 && robust.first_outlier == 7 && outliers_set_scale(&robust),
           "of %zu values %zu are far", count, robust.outlier_count);
    FREE(values);
}

int main(void) {
    Random *random = random_new(3);
    const size_t counts[] = {60, 333, 1999}, longer[] = {1999, 2000, 2001, 3999, 4000, 50001};
    const double grains[] = {0.25, 0x1p-6, 1e-12};
    for (size_t c = 0; c < LENGTH(counts); c++)
        for (size_t g = 0; g < LENGTH(grains); g++)
            check_fences(random, counts[c], grains[g]);
    for (size_t c = 0; c < LENGTH(longer); c++)
        check_far_values(random, longer[c]);
    random_free(random);
    return failures > 0;
}
