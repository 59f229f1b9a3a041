#include "solve/smo.h"

#include "base/memory.h"
#include "numeric/array.h"
#include "solve/momentum.h"
#include "solve/smo_simd.h"

#include <string.h>

typedef struct {
    Smo *smo;
    Dual *dual;
    const Points *points;
    SmoState state;
    double gap, tolerance;
} Search;

static const double *row_of(const Search *search, size_t i, size_t kept) {
    const Points *points = search->points;
    bool is_new = false;
    double *row = cache_row(&search->smo->cache, i, kept, &is_new);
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

static SmoState state_new(const Points *points) {
    const size_t size = padded(points->count);
    double *block = allocate_aligned(4 * size, sizeof(double));
    const SmoState state = {size, block, block + size, block + 2 * size, block + 3 * size};
    double *diagonal = kernel_diagonal(points->kernel, points->rows, points->count, points->dim);
    memcpy(state.diagonal, diagonal, points->count * sizeof(double));
    FREE(diagonal);
    return state;
}

static double best_step(const SmoState *state, size_t i, size_t j, double k_ij) {
    const double slope =
        state->residual[i] + state->gain_offset[i] - (state->residual[j] + state->cost_offset[j]);
    return slope / fmax(state->diagonal[i] + state->diagonal[j] - 2 * k_ij, LEAST_CURVATURE);
}

static bool take_steps(void *context, size_t count) {
    SmoAdvance *advance = SIMD_PICK(smo_advance);
    SmoPartner *partner = SIMD_PICK(smo_partner);
    Search *search = context;
    const SmoState s = search->state;
    Smo *smo = search->smo;
    Dual *dual = search->dual;
    memcpy(s.residual, dual->residual, dual->n * sizeof(double));
    for (size_t i = 0; i < s.size; i++)
        set_offsets(&s, dual, i);
    const size_t end = min_size(smo->iterations + count, smo->most_iterations);
    size_t i = advance(&s, 0, s.diagonal, s.diagonal, &search->gap);
    for (; search->gap > search->tolerance && smo->iterations < end; smo->iterations++) {
        const double *row_i = row_of(search, i, i);
        const size_t j = partner(&s, i, row_i);
        const double *row_j = row_of(search, j, i);
        const double step = dual_move_pair(dual, i, j, best_step(&s, i, j, row_i[j]));
        set_offsets(&s, dual, i);
        set_offsets(&s, dual, j);
        i = advance(&s, step, row_i, row_j, &search->gap);
    }
    memcpy(dual->residual, s.residual, dual->n * sizeof(double));
    return search->gap > search->tolerance && end < smo->most_iterations;
}

static void subtract_row(void *context, size_t i, double amount) {
    const Search *search = context;
    add_multiple(search->dual->residual, -amount, row_of(search, i, i), search->dual->n);
}

Status smo_solve(Smo *smo, Dual *dual, const Points *points, double tolerance) {
    cache_start(&smo->cache, dual->n, padded(dual->n) * sizeof(double));
    Search search = {smo, dual, points, state_new(points), .tolerance = tolerance};
    step_with_momentum(dual, (Stepper){&search, take_steps, subtract_row});
    FREE(search.state.residual);
    if (search.gap > tolerance)
        return failure(STANDARDIZE_OR_LOWER_COST,
                       "did not converge in %zu steps (the gap is still %.3g)",
                       smo->most_iterations, search.gap);
    return SUCCESS;
}
