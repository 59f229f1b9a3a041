#include "prep/profile.h"

#include "base/memory.h"
#include "numeric/array.h"
#include "numeric/random.h"

#include <float.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>

enum { SAMPLED = 2000, LONGEST_TAIL = 10 };

// A new value is out of range once it lies this many tail lengths past the extreme train value. A
// tail length is the distance from the start of the tail to that extreme. In an exponential tail,
// one value in 5,000 n goes so far.
static const double TAIL_LENGTHS = 3;
static const double CONSTANT_MARGIN = 10;   // times a constant column's value, or times 1
static const double LEAST_RATIO = 4;        // of the least train value to a positive outlier
static const double EXPOSURE_RATIO = 1.5;   // of an outlying exposure to the greatest train one
static const double LEAST_WHOLE_SCALE = 10; // whole numbers that reach this are not shares

size_t *profile_rows(size_t count, size_t *chosen) {
    *chosen = min_size(count, SAMPLED);
    Random *random = random_new(0);
    size_t *rows = random_subset(random, count, *chosen);
    random_free(random);
    return rows;
}

Profile profile_of_range(double low, double high) {
    const double margin = high > low ? high - low : CONSTANT_MARGIN * fmax(fabs(low), 1);
    return (Profile){.is_known = true,
                     .low = low,
                     .high = high,
                     .floor = low - margin,
                     .ceiling = high + margin,
                     .least = low > 1 ? fmin(low / LEAST_RATIO, 1) : 0};
}

static double *donors_of(const double *sample, const double *sorted, size_t count) {
    double own[DONORS], *donors = NEW(double, DONORS);
    size_t order[DONORS];
    for (size_t k = 0; k < DONORS; k++)
        own[k] = sample[k * count / DONORS];
    gsl_sort_index(order, own, 1, DONORS);
    for (size_t rank = 0; rank < DONORS; rank++)
        donors[order[rank]] = sorted[(2 * rank + 1) * count / DONORS / 2];
    return donors;
}

static bool are_whole(const double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (values[i] != floor(values[i]))
            return false;
    return true;
}

// The lower tail is also measured in ratios. A value in the wrong units is near 0, and so may be
// close to the range in absolute terms.
static double least_likely(const Profile *profile, double tail_start, bool is_whole) {
    const double low = profile->low;
    const double least = low > 1 ? low / fmax(LEAST_RATIO, pow(tail_start / low, TAIL_LENGTHS)) : 0;
    return is_whole && profile->high >= LEAST_WHOLE_SCALE ? fmax(least, 1) : least;
}

static size_t tail_size(size_t count) {
    return min_size(count / LONGEST_TAIL, LONGEST_TAIL);
}

Profile profile_of_sample(const double *sample, size_t count, double low, double high) {
    Profile profile = profile_of_range(low, high);
    double *sorted = sorted_copy(sample, count);
    const double bottom = sorted[tail_size(count)], top = sorted[count - 1 - tail_size(count)];
    profile.floor = fmin(profile.floor, low - TAIL_LENGTHS * (bottom - low));
    profile.ceiling = fmax(profile.ceiling, high + TAIL_LENGTHS * (high - top));
    profile.least = least_likely(&profile, bottom, are_whole(sample, count));
    profile.donors = donors_of(sample, sorted, count);
    FREE(sorted);
    return profile;
}

Profile profile_at(const double *values, size_t count, const size_t *rows, size_t chosen) {
    double *sample = gather(values, 1, rows, chosen), low = 0, high = 0;
    gsl_stats_minmax(&low, &high, values, 1, count);
    const Profile profile = profile_of_sample(sample, chosen, low, high);
    FREE(sample);
    return profile;
}

Profile profile_of(const double *values, size_t count) {
    size_t chosen = 0, *rows = profile_rows(count, &chosen);
    const Profile profile = profile_at(values, count, rows, chosen);
    FREE(rows);
    return profile;
}

// An exposure is a little above its own logarithm, so the ceiling must be close.
Profile profile_of_logarithms(const double *values, size_t count) {
    Profile profile = profile_of(values, count);
    double top[LONGEST_TAIL + 1];
    gsl_sort_largest(top, tail_size(count) + 1, values, 1, count);
    const double high = top[0], tail = high - top[tail_size(count)];
    profile.ceiling = high + fmax(log(EXPOSURE_RATIO), TAIL_LENGTHS * tail);
    profile.least = 0;
    return profile;
}

bool profile_holds(const Profile *profile, double value) {
    return !profile->is_known || (value >= profile->floor && value <= profile->ceiling &&
                                  !(value > 0 && value < profile->least));
}

static void store_limits(Archive *file, Profile *profile) {
    double *const limits[] = {&profile->low, &profile->high, &profile->floor, &profile->ceiling,
                              &profile->least};
    double own[LENGTH(limits)], *stored = own;
    for (size_t k = 0; k < LENGTH(limits); k++)
        own[k] = fmax(fmin(*limits[k], DBL_MAX), -DBL_MAX); // a margin may have overflowed
    store_numbers(file, "limits", &stored, 1, LENGTH(limits));
    if (!file->is_loading)
        return;
    for (size_t k = 0; k < LENGTH(limits); k++)
        *limits[k] = stored[k];
    FREE(stored);
}

void profile_store(Archive *file, Profile *profile) {
    enum { NOTHING, LIMITS, LIMITS_AND_DONORS };
    if (file->version < 3)
        return;
    int contents = profile->donors ? LIMITS_AND_DONORS : profile->is_known ? LIMITS : NOTHING;
    store_choice(file, "profile", &contents,
                 (const char *const[]){"none", "limits", "donors", NULL});
    profile->is_known = contents != NOTHING;
    if (contents != NOTHING)
        store_limits(file, profile);
    if (contents == LIMITS_AND_DONORS)
        store_numbers(file, "donors", &profile->donors, 1, DONORS);
}

void profile_free(Profile *profile) {
    FREE(profile->donors);
    profile->donors = NULL;
}
