#include "gp/auto/warp.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "data/robust.h"

#include <string.h>

enum { ROWS_A_JOB = 1024 };

static const double REACH = 1.5; // how far a warp goes on past an end knot, in ramps

// The sorted values, less the outliers, and with none so often that it would take up several knots.
static double *knot_pool(const double *x, size_t rows, size_t p, size_t *count) {
    const RobustStats robust = robust_stats_of(x, rows, p);
    double *column = column_of(x, rows, p, 0), *sorted = sorted_copy(column, rows);
    const size_t most_repeats = rows / MOST_RAMPS + 1;
    *count = 0;
    for (size_t i = 0; i < rows; i++)
        if (is_inlier(&robust, sorted[i]) &&
            (i < most_repeats || sorted[i - most_repeats] != sorted[i]))
            column[(*count)++] = sorted[i];
    FREE(sorted);
    return column;
}

static size_t place_knots(const double *x, size_t rows, size_t p, double *at) {
    size_t count = 0;
    double *pool = knot_pool(x, rows, p, &count);
    for (size_t k = 0; k <= MOST_RAMPS; k++) {
        const double share = (1 - cos(M_PI * (double)k / (double)MOST_RAMPS)) / 2;
        at[k] = pool[(size_t)round(share * (double)(count - 1))];
    }
    const size_t distinct = drop_repeats(pool, count);
    if (distinct <= MOST_RAMPS + 1)
        for (size_t k = 0; k <= MOST_RAMPS; k++)
            at[k] = pool[min_size(k, distinct - 1)];
    FREE(pool);
    return drop_repeats(at, MOST_RAMPS + 1);
}

// At first each feature has room for the most knots, and its count is in place of its end.
typedef struct {
    const Data *data;
    Knots knots;
} Placing;

static void place_feature(void *context, size_t d) {
    const Placing *p = context;
    const size_t levels = p->knots.levels[d] = levels_of_feature(p->data, d);
    p->knots.first[d + 1] = levels ? 1
                                   : place_knots(p->data->x + d, p->data->n, p->data->p,
                                                 p->knots.at + d * (MOST_RAMPS + 1));
}

Knots knots_new(const Data *data) {
    const size_t p = data->p;
    const Knots knots = {.p = p,
                         .levels = NEW(size_t, p),
                         .first = NEW(size_t, p + 1),
                         .at = NEW(double, p *(MOST_RAMPS + 1))};
    parallel_for(place_feature, &(Placing){data, knots}, p, deserves_threads(data->n, p));
    for (size_t d = 0; d < p; d++) {
        memmove(knots.at + knots.first[d], knots.at + d * (MOST_RAMPS + 1),
                knots.first[d + 1] * sizeof *knots.at);
        knots.first[d + 1] += knots.first[d];
    }
    return knots;
}

void knots_store(Archive *file, Knots *knots, size_t p) {
    if (file->is_loading)
        *knots = (Knots){.p = p, .levels = NEW(size_t, p), .first = NEW(size_t, p + 1)};
    for (size_t d = 0; d < p; d++) {
        size_t count = file->is_loading ? 0 : ramps_of(knots, d) + 1;
        store_count(file, "knots", &count);
        archive_check(file, count > 0 && count < UINT16_MAX, "knots");
        knots->first[d + 1] = knots->first[d] + count;
        if (file->version >= 3)
            store_count(file, "levels", knots->levels + d);
    }
    store_numbers(file, "at", &knots->at, 1, knots_count(knots));
    for (size_t d = 0; d < p; d++)
        for (size_t k = knots->first[d] + 1; k < knots->first[d + 1]; k++)
            archive_check(file, knots->at[k] > knots->at[k - 1], "at");
}

void knots_free(Knots *knots) {
    FREE(knots->levels);
    FREE(knots->first);
    FREE(knots->at);
}

static double place_of(const double *at, size_t ramps, double value) {
    if (ramps == 0)
        return 0;
    const size_t k = min_size(count_below(at + 1, ramps, value), ramps - 1);
    const double along = (value - at[k]) / (at[k + 1] - at[k]);
    const double within = fmin(fmax(along, 0), 1);
    return (double)k + within + (along == within ? 0 : REACH * tanh((along - within) / REACH));
}

// From features to places, or from places to heights.
typedef struct {
    const Knots *knots;
    const double *heights, *from;
    double *to;
} Mapping;

static void place_rows(void *context, size_t first, size_t end) {
    const Mapping *m = context;
    const Knots *knots = m->knots;
    for (size_t k = first * knots->p; k < end * knots->p;)
        for (size_t d = 0; d < knots->p; d++, k++)
            m->to[k] = knots->levels[d]
                           ? m->from[k]
                           : place_of(knots->at + knots->first[d], ramps_of(knots, d), m->from[k]);
}

double *knots_places(const Knots *knots, const double *x, size_t rows) {
    Mapping m = {.knots = knots, .from = x, .to = NEW(double, rows * knots->p)};
    parallel_ranges(place_rows, &m, rows, ROWS_A_JOB);
    return m.to;
}

// A place lies `along` the way from knot `from` to knot `to`.
typedef struct {
    size_t from, to;
    double along;
} Ramp;

static Ramp ramp_at(const Knots *knots, size_t d, double place) {
    const size_t ramps = ramps_of(knots, d), first = knots->first[d];
    const size_t k = place < 1 || ramps == 0 ? 0
                     : place < (double)ramps ? (size_t)place
                                             : ramps - 1;
    return (Ramp){.from = first + k, .to = first + k + (ramps > 0), .along = place - (double)k};
}

static void warp_rows(void *context, size_t first, size_t end) {
    const Mapping *m = context;
    const Knots *knots = m->knots;
    for (size_t k = first * knots->p; k < end * knots->p;)
        for (size_t d = 0; d < knots->p; d++, k++) {
            const Ramp r = ramp_at(knots, d, m->from[k]);
            m->to[k] = knots->levels[d]
                           ? m->from[k]
                           : (1 - r.along) * m->heights[r.from] + r.along * m->heights[r.to];
        }
}

double *warp(const Knots *knots, const double *heights, const double *places, size_t rows) {
    Mapping m = {knots, heights, places, NEW(double, rows * knots->p)};
    parallel_ranges(warp_rows, &m, rows, ROWS_A_JOB);
    return m.to;
}

double *warp_gradient(const Knots *knots, const double *places, size_t rows,
                      const double *by_warped) {
    double *by_heights = NEW(double, knots_count(knots));
    const size_t p = knots->p;
    for (size_t i = 0; i < rows; i++)
        for (size_t d = 0; d < p; d++) {
            const Ramp r = ramp_at(knots, d, places[i * p + d]);
            by_heights[r.from] += (1 - r.along) * by_warped[i * p + d];
            by_heights[r.to] += r.along * by_warped[i * p + d];
        }
    return by_heights;
}
