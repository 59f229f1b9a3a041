#include "study/wander.h"

#include "base/memory.h"
#include "numeric/array.h"
#include "numeric/random.h"
#include "select/partition.h"

#include <math.h>

enum { FOLDS = 5, SHORTEST_LAG = 4, LAGS_IN_ALL = 100 };

// The bend of noise is the same at any lag. That of a random walk grows as the lag's root, and that
// of a smooth curve as its square. One under that share of the standard deviation tells nothing.
static const double OVER_NOISE = 1.6, LEAST_BEND = 0.03;
static const double FEW = 0.15;

// Ties fall at random, as the rows may be sorted by a second column too.
static size_t *order_by(const size_t *rank, size_t count) {
    Random *random = random_new(0);
    double *key = NEW(double, count);
    for (size_t i = 0; i < count; i++)
        key[i] = (double)rank[i] + random_uniform(random);
    size_t *order = sort_order(key, count);
    FREE(key);
    random_free(random);
    return order;
}

// A feature that rises with the clock, as a row number does, would explain the walk away.
static QuickFeature *other_features(const QuickData *data, const size_t *order) {
    QuickFeature *features = COPY(QuickFeature, data->features, data->count);
    for (size_t d = 0; d < data->count; d++) {
        double rises = 0, falls = 0;
        for (size_t k = SHORTEST_LAG; k < data->rows; k++) {
            const double *values = features[d].values;
            rises += values[order[k]] > values[order[k / 2]];
            falls += values[order[k]] < values[order[k / 2]];
        }
        features[d].is_unused |=
            features[d].levels == 0 && fmin(rises, falls) < FEW * (rises + falls);
    }
    return features;
}

// The first output in order, less what the features explain. They are fitted to its departures
// from a running mean, which a walk does not swamp.
static double *unexplained_series(const QuickData *data, const size_t *order) {
    const size_t n = data->rows;
    QuickData local = {n, data->count, 1, other_features(data, order), NEW(double, n)};
    double *series = NEW(double, n);
    for (size_t k = 0; k < n; k++) {
        const size_t first = k - min_size(k, SHORTEST_LAG), end = min_size(k + SHORTEST_LAG + 1, n);
        for (size_t j = first; j < end; j++)
            series[k] += data->y[order[j] * data->outputs] / (double)(end - first);
        local.y[order[k]] = data->y[order[k] * data->outputs] - series[k];
    }
    size_t *fold = partition_rows(&(RowStructure){.rows = n}, FOLDS, 0);
    double *errors =
        quick_errors(&local, &(QuickFolds){.fold = fold, .count = FOLDS, .most_fitted = SIZE_MAX});
    for (size_t k = 0; k < n; k++)
        series[k] += errors[order[k]];
    FREE(errors);
    FREE(fold);
    FREE(local.features);
    FREE(local.y);
    return series;
}

// How far a point lies from the chord between those that are `lag` before and after it. This is the
// median, which a few jumps do not move.
static double bend_of(const double *series, const double *times, size_t count, size_t lag) {
    const size_t bends = count - 2 * lag;
    double *bend = NEW(double, bends);
    for (size_t k = 0; k < bends; k++) {
        const size_t middle = k + lag, last = middle + lag;
        const double part = (times[middle] - times[k]) / (times[last] - times[k]);
        const double share = isfinite(part) ? part : 0.5;
        bend[k] = fabs(series[middle] - (1 - share) * series[k] - share * series[last]);
    }
    double *sorted = sorted_copy(bend, bends);
    const double median = quantile(sorted, bends, 0.5);
    FREE(sorted);
    FREE(bend);
    return median;
}

bool target_wanders(const QuickData *data, const double *times, const size_t *rank) {
    const size_t n = data->rows, lag = max_size(n / LAGS_IN_ALL, SHORTEST_LAG);
    if (n <= 6 * lag)
        return false;
    size_t *order = order_by(rank, n);
    double *series = unexplained_series(data, order), *sorted = gather(times, 1, order, n);
    const double near = bend_of(series, sorted, n, 1), far = bend_of(series, sorted, n, lag);
    const double farther = bend_of(series, sorted, n, 2 * lag);
    const double farthest = bend_of(series, sorted, n, 3 * lag);
    const bool wanders = farther > OVER_NOISE * near && farther < 2 * far && farthest < 3 * far &&
                         far > LEAST_BEND * moments(series, n, 1).sd;
    FREE(sorted);
    FREE(series);
    FREE(order);
    return wanders;
}
