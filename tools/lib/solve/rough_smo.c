#include "base/memory.h"
#include "solve/rough_smo_simd.h"
#include "solve/smo.h"

static const float *row_of(RowCache *cache, const RoughPoints *points, size_t i, size_t kept) {
    bool is_new = false;
    float *row = cache_row(cache, i, kept, &is_new);
    if (is_new)
        rough_fill(points, &i, 1, row);
    return row;
}

// The free variables' rows will be needed, and many at once can share the threads.
static void prefill(RowCache *cache, const RoughPoints *points, const Dual *dual) {
    size_t *rows = NEW(size_t, dual->n), count = 0;
    for (size_t i = 0; i < dual->n && count < cache->slots; i++)
        if (gain_offset(dual, i) == cost_offset(dual, i)) {
            cache_row(cache, i, i, &(bool){0});
            rows[count++] = i;
        }
    rough_fill(points, rows, count, (float *)cache->memory);
    free(rows);
}

static void set_offsets(const RoughState *state, const Dual *dual, size_t i) {
    state->gain_offset[i] = i < dual->n ? (float)gain_offset(dual, i) : -INFINITY;
    state->cost_offset[i] = i < dual->n ? (float)cost_offset(dual, i) : INFINITY;
}

bool smo_solve_roughly(Smo *smo, Dual *dual, const RoughPoints *points, double bias,
                       double tolerance) {
    RoughAdvance *advance = SIMD_PICK(rough_advance);
    RoughPartner *partner = SIMD_PICK(rough_partner);
    const size_t size = rough_padded(dual->n),
                 last = min_size(smo->iterations + 1000 * dual->n, smo->most_iterations);
    float *block = allocate_aligned(3 * size, sizeof(float)), gap = 0;
    const RoughState s = {size, block, block + size, block + 2 * size};
    for (size_t i = 0; i < size; i++) {
        s.residual[i] = i < dual->n ? (float)(dual->residual[i] - bias) : 0;
        set_offsets(&s, dual, i);
    }
    cache_start(&smo->cache, dual->n, size * sizeof(float));
    prefill(&smo->cache, points, dual);
    for (size_t i = advance(&s, 0, block, block, &gap); gap > tolerance && smo->iterations < last;
         smo->iterations++) {
        const float *row_i = row_of(&smo->cache, points, i, i);
        const size_t j = partner(&s, i, row_i);
        const float *row_j = row_of(&smo->cache, points, j, i);
        const float slope = s.residual[i] + s.gain_offset[i] - (s.residual[j] + s.cost_offset[j]);
        if (!(slope > 0))
            break;
        const double step =
            dual_move_pair(dual, i, j, slope / fmaxf(2 - 2 * row_i[j], LEAST_ROUGH_CURVATURE));
        set_offsets(&s, dual, i);
        set_offsets(&s, dual, j);
        i = advance(&s, (float)step, row_i, row_j, &gap);
    }
    for (size_t i = 0; i < dual->n; i++)
        dual->residual[i] = s.residual[i] + bias;
    free(block);
    return smo->iterations < last;
}
