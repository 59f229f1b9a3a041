// Whether a row is inside the margin cannot be foreseen, so a step does the same work either way.
#include "solve/subgradient_simd.h"

#include "numeric/lanes.h"

enum { STEPS_AHEAD = 16 };

// The rows come in random order, so without this each step would wait for memory.
INLINE void prefetch_row(const Descent *d, size_t i) {
    for (size_t k = 0; k < d->width; k += ROW_UNIT)
        __builtin_prefetch(d->rows + i * d->width + k);
    __builtin_prefetch(d->states + i);
}

// In every lane.
INLINE Lanes dot_rows(const Descent *d, const double *a, const double *b) {
    Lanes total = lanes_load(a) * lanes_load(b);
    for (size_t k = LANES; k < d->width; k += LANES)
        total += lanes_load(a + k) * lanes_load(b + k);
    return lanes_fold(total);
}

INLINE void add_to_row(const Descent *d, double *to, Lanes factor, const double *row) {
    for (size_t k = 0; k < d->width; k += LANES)
        lanes_store(to + k, lanes_load(to + k) + factor * lanes_load(row + k));
}

// Takes v·row, and returns v·next. That is found from the old v, and so need not wait for the step.
INLINE Lanes step(Descent *d, Lanes score, const double *row, RowState *state, const double *next) {
    const Lanes next_before = dot_rows(d, d->v, next), overlap = dot_rows(d, row, next);
    const Lanes room = lanes_of((1 - state->sign * d->b) * (d->t > 0 ? d->t : 1));
    const Lanes push = lanes_if_greater(room, score, lanes_of(state->force), lanes_of(0));
    add_to_row(d, d->v, push, row);
    const double share = 1 / ++d->t, most = d->radius * d->t;
    d->b += push[0] * (state->sign * share);
    d->norm += push[0] * (2 * score[0] + push[0] * state->norm);
    state->pushes += push[0] > 0;
    if (d->norm > most * most) {
        const double kept = most / sqrt(dot_rows(d, d->v, d->v)[0]);
        for (size_t k = 0; k < d->width; k++)
            d->v[k] *= kept;
        d->norm = most * most;
        return dot_rows(d, d->v, next);
    }
    return next_before + push * overlap;
}

INLINE size_t row_after(const Descent *d, size_t i, size_t stride) {
    return i + stride < d->count ? i + stride : i + stride - d->count;
}

INLINE void take_steps(Descent *descent, size_t width, size_t i, size_t stride) {
    Descent d = *descent;
    d.width = width;
    const size_t leap = STEPS_AHEAD * stride % d.count;
    Lanes score = dot_rows(&d, d.v, d.rows + i * width);
    for (size_t left = d.count; left > 0; left--) {
        const size_t next = row_after(&d, i, stride);
        prefetch_row(&d, row_after(&d, i, leap));
        score = step(&d, score, d.rows + i * width, d.states + i, d.rows + next * width);
        if (d.t >= d.first_kept)
            add_to_row(&d, d.total, lanes_of(1 / d.t), d.v);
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
