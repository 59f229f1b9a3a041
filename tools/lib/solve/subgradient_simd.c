// Whether a row is inside the margin cannot be foreseen, so a step does the same work either way.
#include "solve/subgradient_simd.h"

#include "numeric/lanes.h"

enum { STEPS_AHEAD = 16, CACHE_LINE = 64 };

// The rows come in random order, so without this each step would wait for memory.
INLINE void prefetch_row(const Descent *d, const SteppedRow *row) {
    for (size_t k = 0; k < stepped_row_size(d->width); k += CACHE_LINE)
        __builtin_prefetch((const char *)row + k);
}

INLINE Lanes features_at(const SteppedRow *row, size_t first) {
    LaneBits halves = {0};
    EACH(k, LANES) {
        halves[k] = row->x[first + k];
    }
    return (Lanes)(halves << 32);
}

// In every lane.
INLINE Lanes score_of(const Descent *d, const SteppedRow *row) {
    Lanes total = lanes_load(d->v) * features_at(row, 0);
    for (size_t k = LANES; k < d->width; k += LANES)
        total += lanes_load(d->v + k) * features_at(row, k);
    return lanes_fold(total);
}

// Brings w back to the ball.
INLINE void shrink(Descent *d, double most) {
    double norm = 0;
    for (size_t k = 0; k < d->width; k++)
        norm += d->v[k] * d->v[k];
    for (size_t k = 0; k < d->width; k++)
        d->v[k] *= most / sqrt(norm);
    d->norm = most * most;
}

// Takes v·row, and returns v·next. That is found from the old v, and so need not wait for the step.
INLINE Lanes step(Descent *d, Lanes score, SteppedRow *row, const SteppedRow *next) {
    const Lanes room = lanes_of((1 - row->sign * d->b) * (d->t > 0 ? d->t : 1));
    const Lanes push = lanes_if_greater(room, score, lanes_of(row->force), lanes_of(0));
    Lanes next_before = {0}, overlap = {0};
    for (size_t k = 0; k < d->width; k += LANES) {
        const Lanes v = lanes_load(d->v + k), x = features_at(row, k);
        next_before += v * features_at(next, k);
        overlap += x * features_at(next, k);
        lanes_store(d->v + k, v + push * x);
    }
    const double share = 1 / ++d->t, most = d->radius * d->t;
    d->b += push[0] * (row->sign * share);
    d->norm += push[0] * (2 * score[0] + push[0] * row->norm);
    row->pushes += push[0] > 0;
    if (d->norm > most * most) {
        shrink(d, most);
        return score_of(d, next);
    }
    return lanes_fold(next_before) + push * lanes_fold(overlap);
}

INLINE void add_to_total(const Descent *d) {
    for (size_t k = 0; k < d->width; k += LANES)
        lanes_store(d->total + k, lanes_load(d->total + k) + 1 / d->t * lanes_load(d->v + k));
}

INLINE size_t row_after(const Descent *d, size_t i, size_t stride) {
    return i + stride < d->count ? i + stride : i + stride - d->count;
}

INLINE void take_steps(Descent *descent, size_t width, size_t i, size_t stride) {
    Descent d = *descent;
    d.width = width;
    const size_t leap = STEPS_AHEAD * stride % d.count;
    Lanes score = score_of(&d, descent_row(&d, i));
    for (size_t left = d.count; left > 0; left--) {
        const size_t next = row_after(&d, i, stride);
        prefetch_row(&d, descent_row(&d, row_after(&d, i, leap)));
        score = step(&d, score, descent_row(&d, i), descent_row(&d, next));
        if (d.t >= d.first_kept)
            add_to_total(&d);
        i = next;
    }
    *descent = d;
}

// On narrow rows the loops would cost more than the sums in them.
void SIMD_NAME(descent_epoch)(Descent *descent, size_t first, size_t stride) {
    if (descent->width == ROW_UNIT)
        take_steps(descent, ROW_UNIT, first, stride);
    else if (descent->width == 2 * ROW_UNIT)
        take_steps(descent, 2 * ROW_UNIT, first, stride);
    else if (descent->width == 3 * ROW_UNIT)
        take_steps(descent, 3 * ROW_UNIT, first, stride);
    else
        take_steps(descent, descent->width, first, stride);
}
