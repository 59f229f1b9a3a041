#include "solve/smo.h"

#include "base/memory.h"
#include "solve/smo_simd.h"

#include <string.h>

static const double *row_of(RowCache *cache, const Points *points, size_t i, size_t kept) {
    bool is_new = false;
    double *row = cache_row(cache, i, kept, &is_new);
    if (is_new)
        kernel_matrix(points, points->rows + i * points->dim, vector_view(row, points->count));
    for (size_t k = points->count; is_new && k < padded(points->count); k++)
        row[k] = 0;
    return row;
}

static void set_offsets(const SmoState *state, const Dual *dual, size_t i) {
    state->gain_offset[i] = i < dual->n ? gain_offset(dual, i) : -INFINITY;
    state->cost_offset[i] = i < dual->n ? cost_offset(dual, i) : INFINITY;
}

static SmoState state_new(const Dual *dual, const Points *points) {
    const size_t size = padded(dual->n);
    double *block = allocate_aligned(4 * size, sizeof(double));
    const SmoState state = {size, block, block + size, block + 2 * size, block + 3 * size};
    double *diagonal = kernel_diagonal(points->kernel, points->rows, points->count, points->dim);
    memcpy(state.diagonal, diagonal, dual->n * sizeof(double));
    memcpy(state.residual, dual->residual, dual->n * sizeof(double));
    free(diagonal);
    for (size_t i = 0; i < size; i++)
        set_offsets(&state, dual, i);
    return state;
}

static double best_step(const SmoState *state, size_t i, size_t j, double k_ij) {
    const double slope =
        state->residual[i] + state->gain_offset[i] - (state->residual[j] + state->cost_offset[j]);
    return slope / fmax(state->diagonal[i] + state->diagonal[j] - 2 * k_ij, LEAST_CURVATURE);
}

Status smo_solve(Smo *smo, Dual *dual, const Points *points, double tolerance) {
    SmoAdvance *advance = SIMD_PICK(smo_advance);
    SmoPartner *partner = SIMD_PICK(smo_partner);
    cache_start(&smo->cache, dual->n, padded(dual->n) * sizeof(double));
    const SmoState state = state_new(dual, points);
    double gap = 0;
    size_t i = advance(&state, 0, state.diagonal, state.diagonal, &gap);
    for (; gap > tolerance && smo->iterations < smo->most_iterations; smo->iterations++) {
        const double *row_i = row_of(&smo->cache, points, i, i);
        const size_t j = partner(&state, i, row_i);
        const double *row_j = row_of(&smo->cache, points, j, i);
        const double step = dual_move_pair(dual, i, j, best_step(&state, i, j, row_i[j]));
        set_offsets(&state, dual, i);
        set_offsets(&state, dual, j);
        i = advance(&state, step, row_i, row_j, &gap);
    }
    memcpy(dual->residual, state.residual, dual->n * sizeof(double));
    free(state.residual);
    if (gap > tolerance)
        return failure(STANDARDIZE_OR_LOWER_COST,
                       "did not converge in %zu steps (the gap is still %.3g)",
                       smo->most_iterations, gap);
    return SUCCESS;
}
