#include "gp/mll/periods.h"

#include "base/memory.h"
#include "numeric/array.h"

enum { MOST_ROWS = 2000, MOST_CYCLES = 3000, OVERSAMPLING = 6, SURROUNDINGS = 12 * OVERSAMPLING };

static const double PROMINENT = 4; // a peak's power over its surroundings' mean

// Takes a line off y, and tapers it to 0 at both ends, so that a trend leaks into few frequencies.
static void detrend_and_taper(const double *t, double *y, size_t n) {
    const Moments time = moments(t, n, 1);
    const double mean = moments(y, n, 1).mean;
    const double slope = (dot(t, y, n) / (double)n - time.mean * mean) / square(time.sd);
    for (size_t i = 0; i < n; i++)
        y[i] = (y[i] - mean - slope * (t[i] - time.mean)) * sin(M_PI * t[i]);
}

// The power at k/OVERSAMPLING cycles over the range, for times from 0 to 1.
static double *periodogram(const double *t, const double *y, size_t n, size_t count) {
    double *real = NEW(double, count), *imaginary = NEW(double, count);
    for (size_t i = 0; i < n; i++) {
        const double turn = 2 * M_PI * t[i] / OVERSAMPLING, c = cos(turn), s = sin(turn);
        double a = y[i], b = 0;
        for (size_t k = 0; k < count; k++) {
            real[k] += a;
            imaginary[k] += b;
            const double next = a * c - b * s;
            b = a * s + b * c;
            a = next;
        }
    }
    for (size_t k = 0; k < count; k++)
        real[k] = square(real[k]) + square(imaginary[k]);
    FREE(imaginary);
    return real;
}

// A peak that stands out from its surroundings ranks before any that does not.
static double *peak_ranks(const double *power, size_t count) {
    double *rank = NEW(double, count);
    const double greatest = largest(power, count);
    for (size_t k = OVERSAMPLING; k + 1 < count; k++) {
        const size_t from = k - min_size(k, SURROUNDINGS),
                     width = min_size(k + SURROUNDINGS, count) - from;
        if (power[k] > power[k - 1] && power[k] >= power[k + 1])
            rank[k] = -power[k] *
                      (power[k] > PROMINENT * sum(power + from, width) / (double)width ? 1 : 1e-6) /
                      greatest;
    }
    return rank;
}

size_t find_periods(const Data *data, size_t column, Random *random, double periods[MOST_PERIODS]) {
    double *all = column_of(data->x, data->n, data->p, column), *sorted = sorted_copy(all, data->n);
    const size_t distinct = drop_repeats(sorted, data->n), n = min_size(data->n, MOST_ROWS);
    const double range = sorted[distinct - 1] - sorted[0];
    const size_t count = min_size(distinct / 2, MOST_CYCLES) * OVERSAMPLING + 2;
    size_t *rows = random_subset(random, data->n, n), found = 0;
    double *t = gather(all, 1, rows, n), *y = gather(data->y, 1, rows, n);
    for (size_t i = 0; i < n; i++)
        t[i] = (t[i] - sorted[0]) / range;
    detrend_and_taper(t, y, n);
    double *power = periodogram(t, y, n, count), *rank = peak_ranks(power, count);
    size_t *order = sort_order(rank, count);
    for (; found < MOST_PERIODS && found < count && rank[order[found]] < 0; found++)
        periods[found] = range * OVERSAMPLING / (double)order[found];
    if (found == 0)
        periods[found++] = range > 0 ? range / 2 : 1;
    FREE(order);
    FREE(rank);
    FREE(power);
    FREE(t);
    FREE(y);
    FREE(rows);
    FREE(sorted);
    FREE(all);
    return found;
}
