#include "study/checks/random_walk.h"

#include "base/memory.h"
#include "numeric/array.h"

#include <gsl/gsl_statistics_double.h>

enum { SHORTEST_LAG = 4, LAGS_PER_SERIES = 100 };

// The test is a variogram of second differences. Those of noise are the same at any lag, those of a
// random walk grow as the lag's root, and those of a smooth curve as its square.
static const double LEAST_GROWTH = 1.6;      // over those at a lag of 1
static const double LEAST_DIFFERENCE = 0.03; // as a share of the series' sd; less tells nothing
static const double FEW_REVERSALS = 0.15;    // a feature with fewer follows the time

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

// A feature that follows the time, as a row number does, would explain the walk away.
static QuickFeature *features_without_trends(const QuickData *data, const size_t *order) {
    QuickFeature *features = COPY(QuickFeature, data->features, data->count);
    for (QuickFeature *f = features; f < features + data->count; f++) {
        double rises = 0, falls = 0;
        for (size_t k = SHORTEST_LAG; k < data->rows; k++) {
            rises += f->values[order[k]] > f->values[order[k / 2]];
            falls += f->values[order[k]] < f->values[order[k / 2]];
        }
        f->is_unused |= f->levels == 0 && fmin(rises, falls) < FEW_REVERSALS * (rises + falls);
    }
    return features;
}

// The first output in order, less what the features explain. They are fitted to its departures
// from a moving average, which a walk does not swamp.
static double *unexplained_series(const QuickData *data, const size_t *order) {
    const size_t n = data->rows;
    const QuickData detrended = {.rows = n,
                                 .count = data->count,
                                 .outputs = 1,
                                 .features = features_without_trends(data, order),
                                 .y = NEW(double, n)};
    double *series = NEW(double, n);
    for (size_t k = 0; k < n; k++) {
        const size_t first = k - min_size(k, SHORTEST_LAG), end = min_size(k + SHORTEST_LAG + 1, n);
        for (size_t j = first; j < end; j++)
            series[k] += data->y[order[j] * data->outputs] / (double)(end - first);
        detrended.y[order[k]] = data->y[order[k] * data->outputs] - series[k];
    }
    double *residuals = quick_residuals(&detrended, &(RowStructure){.rows = n}, SIZE_MAX);
    for (size_t k = 0; k < n; k++)
        series[k] += residuals[order[k]];
    FREE(residuals);
    FREE(detrended.features);
    FREE(detrended.y);
    return series;
}

// How far a point lies from the chord between those that are `lag` before and after it. This is the
// median, which a few jumps do not move.
static double second_difference(const double *series, const double *times, size_t n, size_t lag) {
    const size_t count = n - 2 * lag;
    double *distance = NEW(double, count);
    for (size_t k = 0; k < count; k++) {
        const size_t middle = k + lag, last = middle + lag;
        const double part = (times[middle] - times[k]) / (times[last] - times[k]);
        const double share = isfinite(part) ? part : 0.5;
        distance[k] = fabs(series[middle] - (1 - share) * series[k] - share * series[last]);
    }
    const double median = gsl_stats_median(distance, 1, count);
    FREE(distance);
    return median;
}

bool is_random_walk(const QuickData *data, const double *times, const size_t *rank) {
    const size_t n = data->rows, lag = max_size(n / LAGS_PER_SERIES, SHORTEST_LAG);
    if (n <= 6 * lag)
        return false;
    size_t *order = order_by(rank, n);
    double *series = unexplained_series(data, order), *sorted = gather(times, 1, order, n);
    const double noise = second_difference(series, sorted, n, 1);
    const double once = second_difference(series, sorted, n, lag);
    const double twice = second_difference(series, sorted, n, 2 * lag);
    const double thrice = second_difference(series, sorted, n, 3 * lag);
    const bool grows_sublinearly = twice < 2 * once && thrice < 3 * once;
    const bool is_walk = twice > LEAST_GROWTH * noise && grows_sublinearly &&
                         once > LEAST_DIFFERENCE * moments(series, n, 1).sd;
    FREE(sorted);
    FREE(series);
    FREE(order);
    return is_walk;
}
