#include "data/copies.h"

#include "base/hash.h"
#include "base/memory.h"
#include "data/robust.h"

// A copy may have been rounded on its way.
static const double SAME_FEATURE = 0.02; // of the sd over n, which is about the gap between rows
static const double SAME_TARGET = 0.02;  // of the sd

static const double HARMLESS_SHARE = 0.02; // of the rows
static const double UNLIKELY = 1e-3;       // pairs of equal rows, from independent features
static const double AGREEING = 0.2;        // how often copies differ, against how often rows do

enum {
    STEPS_A_VALUE = 10, // a feature with no more than these lies on a grid
    FEWEST_PASTED = 20, // distinct rows
    MOST_PASTES = 3,
};

// A number that rows share if each feature falls in the same step, and others all but never.
static double *fingerprints(const Data *data) {
    uint64_t *hash = NEW(uint64_t, data->n);
    RobustStats *stats = data_robust_stats(data);
    for (size_t d = 0; d < data->p; d++) {
        const double step = stats[d].inliers.sd * SAME_FEATURE / (double)data->n;
        double *values = data_feature(data, d);
        for (size_t i = 0; i < data->n; i++)
            hash[i] = hash_one_more(hash[i], step > 0 ? round(values[i] / step) : 0);
        FREE(values);
    }
    double *key = NEW(double, data->n);
    for (size_t i = 0; i < data->n; i++)
        key[i] = hash_key(hash[i]);
    FREE(stats);
    FREE(hash);
    return key;
}

static size_t *first_in_same_steps(const Data *data) {
    double *key = fingerprints(data);
    size_t *order = sort_order(key, data->n), *first = NEW(size_t, data->n);
    for (size_t k = 0; k < data->n; k++) {
        const bool repeats = k > 0 && key[order[k]] == key[order[k - 1]];
        first[order[k]] = repeats ? first[order[k - 1]] : order[k];
    }
    FREE(order);
    FREE(key);
    return first;
}

// The chance that two rows agree in a feature, from its values in distinct rows.
static double chance_of_tie(const double *values, size_t count) {
    double *sorted = sorted_copy(values, count), tied_pairs = 0, run = 0, least_step = INFINITY;
    for (size_t i = 1; i < count; i++) {
        run = sorted[i] == sorted[i - 1] ? run + 1 : 0;
        tied_pairs += run;
        if (run == 0)
            least_step = fmin(least_step, sorted[i] - sorted[i - 1]);
    }
    const double n = (double)count, steps = (sorted[count - 1] - *sorted) / least_step + 1;
    FREE(sorted);
    return fmax(tied_pairs / (n * (n - 1) / 2), steps <= STEPS_A_VALUE * n ? 1 / steps : 0);
}

static bool could_recur_by_chance(const Data *data, const size_t *distinct, size_t count) {
    double pairs = square((double)count) / 2;
    for (size_t d = 0; d < data->p && pairs >= UNLIKELY; d++) {
        double *all = data_feature(data, d), *values = gather(all, 1, distinct, count);
        pairs *= chance_of_tie(values, count);
        FREE(values);
        FREE(all);
    }
    return pairs >= UNLIKELY;
}

// Whether every distinct row recurs, though only a few times. Chance would leave some of them
// single.
static bool looks_pasted(const size_t *first, size_t n, size_t distinct) {
    bool *is_repeated = NEW(bool, n);
    size_t repeated = 0;
    for (size_t i = 0; i < n; i++)
        if (first[i] != i && !is_repeated[first[i]]) {
            is_repeated[first[i]] = true;
            repeated++;
        }
    FREE(is_repeated);
    return repeated == distinct && distinct >= FEWEST_PASTED && n <= MOST_PASTES * distinct;
}

static void mark_all_distinct(size_t *first, size_t n) {
    for (size_t i = 0; i < n; i++)
        first[i] = i;
}

size_t *first_with_same_features(const Data *data) {
    const size_t n = data->n;
    size_t *first = first_in_same_steps(data), *distinct = NEW(size_t, n), count = 0;
    for (size_t i = 0; i < n; i++)
        if (first[i] == i)
            distinct[count++] = i;
    if ((double)(n - count) <= HARMLESS_SHARE * (double)n ||
        (could_recur_by_chance(data, distinct, count) && !looks_pasted(first, n, count)))
        mark_all_distinct(first, n);
    FREE(distinct);
    return first;
}

// Each copy's target is compared with its original's, and with that of a row picked by a hash.
size_t *originals_of(const Data *data) {
    const size_t n = data->n;
    const double slack =
        data->classes ? 0 : SAME_TARGET * robust_stats_of(data->y, n, 1).inliers.sd;
    size_t *first = first_with_same_features(data);
    double unlike_original = 0, unlike_random = 0;
    for (size_t i = 0; i < n; i++)
        if (first[i] != i) {
            unlike_original += fabs(data->y[i] - data->y[first[i]]) > slack;
            unlike_random += fabs(data->y[i] - data->y[hash_number((double)i) % n]) > slack;
        }
    if (unlike_original > AGREEING * unlike_random)
        mark_all_distinct(first, n);
    return first;
}
