#include "solve/smo.h"

#include "base/memory.h"
#include "base/message.h"
#include "solve/smo_simd.h"

#include <string.h>

// Rows of K, computed when first asked for. A full cache gives up a row not used since the hand
// last passed it.
typedef struct {
    Points points;
    size_t slots, used, hand;
    double *rows;
    size_t *slot_of, *owner; // slot_of is one more than the slot, or 0
    bool *is_recent;
} RowCache;

static RowCache cache_new(const Dual *dual, Smo *smo) {
    const size_t n = dual->n;
    const size_t slots = (size_t)fmin((double)n, fmax(2, smo->cache_bytes / bytes_for(n, 1)));
    if (slots * padded(n) > smo->cache_room) { // leaves room for the working set to double
        free(smo->cache);
        smo->cache_room = slots * padded(n) * (4 * bytes_for(n, n) < smo->cache_bytes ? 4 : 1);
        smo->cache = NEW(double, smo->cache_room);
    }
    return (RowCache){.points = points_new(smo->kernel, dual->x, n, dual->p),
                      .slots = slots,
                      .rows = smo->cache,
                      .slot_of = NEW(size_t, n),
                      .owner = NEW(size_t, slots),
                      .is_recent = NEW(bool, slots)};
}

static void cache_free(RowCache *cache) {
    points_free(&cache->points);
    free(cache->slot_of);
    free(cache->owner);
    free(cache->is_recent);
}

static size_t vacate_slot(RowCache *cache, size_t kept_row) {
    if (cache->used < cache->slots)
        return cache->used++;
    for (;; cache->hand = cache->hand + 1 < cache->slots ? cache->hand + 1 : 0) {
        if (!cache->is_recent[cache->hand] && cache->owner[cache->hand] != kept_row)
            break;
        cache->is_recent[cache->hand] = false;
    }
    cache->slot_of[cache->owner[cache->hand]] = 0;
    return cache->hand;
}

// Row i, leaving the row `kept_row` where it is.
static const double *cache_row(RowCache *cache, size_t i, size_t kept_row) {
    const Points *points = &cache->points;
    const bool is_cached = cache->slot_of[i] != 0;
    const size_t slot = is_cached ? cache->slot_of[i] - 1 : vacate_slot(cache, kept_row);
    double *row = cache->rows + slot * padded(points->count);
    if (!is_cached)
        kernel_matrix(points, points->rows + i * points->dim, vector_view(row, points->count));
    cache->slot_of[i] = slot + 1;
    cache->owner[slot] = i;
    cache->is_recent[slot] = true;
    return row;
}

static void set_offsets(const SmoState *state, const Dual *dual, size_t i) {
    state->gain_offset[i] = i < dual->n ? gain_offset(dual, i) : -INFINITY;
    state->cost_offset[i] = i < dual->n ? cost_offset(dual, i) : INFINITY;
}

static SmoState state_new(const Dual *dual, const Smo *smo) {
    const size_t size = padded(dual->n);
    double *block = allocate_aligned(4 * size, sizeof(double));
    const SmoState state = {size, block, block + size, block + 2 * size, block + 3 * size};
    double *diagonal = kernel_diagonal(smo->kernel, dual->x, dual->n, dual->p);
    memcpy(state.diagonal, diagonal, dual->n * sizeof(double));
    memcpy(state.residual, dual->residual, dual->n * sizeof(double));
    free(diagonal);
    for (size_t i = 0; i < size; i++)
        set_offsets(&state, dual, i);
    return state;
}

// Raises βᵢ and lowers βⱼ by the best step that crosses neither a bound nor the kink at zero.
static double move_pair(Dual *dual, const SmoState *state, size_t i, size_t j, double k_ij) {
    double *beta = dual->beta;
    const double slope =
        state->residual[i] + state->gain_offset[i] - (state->residual[j] + state->cost_offset[j]);
    const double curvature = state->diagonal[i] + state->diagonal[j] - 2 * k_ij;
    const double top = beta[i] < 0 ? 0 : dual->upper[i], bottom = beta[j] > 0 ? 0 : dual->lower[j];
    const double room_i = top - beta[i], room_j = beta[j] - bottom;
    const double step = fmin(slope / fmax(curvature, LEAST_CURVATURE), fmin(room_i, room_j));
    beta[i] = step == room_i ? top : beta[i] + step;
    beta[j] = step == room_j ? bottom : beta[j] - step;
    return step;
}

Status smo_solve(Smo *smo, Dual *dual, double tolerance) {
    SmoAdvance *advance = SIMD_PICK(smo_advance);
    SmoPartner *partner = SIMD_PICK(smo_partner);
    RowCache cache = cache_new(dual, smo);
    const SmoState state = state_new(dual, smo);
    double gap = 0;
    size_t i = advance(&state, 0, state.diagonal, state.diagonal, &gap);
    for (; gap > tolerance && smo->iterations < smo->most_iterations; smo->iterations++) {
        const double *row_i = cache_row(&cache, i, i);
        const size_t j = partner(&state, i, row_i);
        const double *row_j = cache_row(&cache, j, i);
        const double step = move_pair(dual, &state, i, j, row_i[j]);
        set_offsets(&state, dual, i);
        set_offsets(&state, dual, j);
        i = advance(&state, step, row_i, row_j, &gap);
    }
    memcpy(dual->residual, state.residual, dual->n * sizeof(double));
    free(state.residual);
    cache_free(&cache);
    if (gap > tolerance)
        return failure(STANDARDIZE_OR_LOWER_COST,
                       "did not converge in %zu steps (the gap is still %.3g)",
                       smo->most_iterations, gap);
    return SUCCESS;
}

void smo_free(Smo *smo) {
    free(smo->cache);
}
