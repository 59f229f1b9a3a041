#include "gp/auto/warp.h"

#include "base/memory.h"
#include "data/robust.h"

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

Knots knots_new(const Data *data) {
    const size_t p = data->p;
    const Knots knots = {.p = p,
                         .levels = NEW(size_t, p),
                         .first = NEW(size_t, p + 1),
                         .at = NEW(double, p *(MOST_RAMPS + 1))};
    for (size_t d = 0; d < p; d++) {
        knots.levels[d] = levels_of_feature(data, d);
        knots.first[d + 1] =
            knots.first[d] +
            (knots.levels[d] ? 1 : place_knots(data->x + d, data->n, p, knots.at + knots.first[d]));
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

double *knots_places(const Knots *knots, const double *x, size_t rows) {
    const size_t p = knots->p;
    double *places = NEW(double, rows *p);
    for (size_t i = 0; i < rows; i++)
        for (size_t d = 0; d < p; d++)
            places[i * p + d] = knots->levels[d] ? x[i * p + d]
                                                 : place_of(knots->at + knots->first[d],
                                                            ramps_of(knots, d), x[i * p + d]);
    return places;
}

// A place lies `along` the way from knot `from` to knot `to`.
typedef struct {
    size_t from, to;
    double along;
} Ramp;

static Ramp ramp_at(const Knots *knots, size_t d, double place) {
    const size_t ramps = ramps_of(knots, d), first = knots->first[d];
    const size_t k = (size_t)fmax(fmin(place, (double)ramps - 1), 0);
    return (Ramp){.from = first + k, .to = first + k + (ramps > 0), .along = place - (double)k};
}

double *warp(const Knots *knots, const double *heights, const double *places, size_t rows) {
    const size_t p = knots->p;
    double *warped = NEW(double, rows *p);
    for (size_t i = 0; i < rows; i++)
        for (size_t d = 0; d < p; d++) {
            const Ramp r = ramp_at(knots, d, places[i * p + d]);
            warped[i * p + d] = knots->levels[d]
                                    ? places[i * p + d]
                                    : (1 - r.along) * heights[r.from] + r.along * heights[r.to];
        }
    return warped;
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
