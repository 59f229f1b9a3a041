#include "gp/conditioning_set.h"

#include "base/memory.h"
#include "numeric/array.h"
#include "numeric/small_cholesky_simd.h"

#include <string.h>

enum { LARGEST_SMALL = 200 }; // neighbours, past which LAPACK is the quicker

// The workspace has a row for each neighbour, one for the last value, and one for y.
ConditioningSet conditioning_set_new(const TrainingSet *train, size_t most_neighbors) {
    const size_t side = (most_neighbors + 2 + SMALL_STEP) / SMALL_STEP * SMALL_STEP;
    return (ConditioningSet){
        .train = train,
        .rows = NEW(size_t, side),
        .local = {.x = NEW(double, side * train->p),
                  .noise = train->noise,
                  .weight = NEW(double, side),
                  .group = NEW(size_t, side),
                  .group_variance = train->group_variance},
        .w = NEW(double, side),
        .workspace = matrix_view(allocate_aligned(side * side, sizeof(double)), side, side)};
}

void conditioning_set_free(ConditioningSet *set) {
    if (set->points.kernel)
        points_free(&set->points);
    training_set_free(&set->local);
    FREE(set->rows);
    FREE(set->w);
    matrix_free(set->workspace);
}

static void gather_rows(ConditioningSet *set, const double *x, size_t self) {
    const TrainingSet *train = set->train;
    TrainingSet *local = &set->local;
    const size_t m = set->count, p = train->p;
    set->rows[m] = self;
    local->n = self == NOT_A_TRAIN_ROW ? m : m + 1; // those that have noise
    for (size_t j = 0; j <= m; j++) {
        const double *from = j < m ? train->x + set->rows[j] * p : x;
        for (size_t d = 0; d < p; d++)
            local->x[j * p + d] = from[d];
    }
    for (size_t j = 0; j < local->n; j++) {
        local->weight[j] = train->weight[set->rows[j]];
        local->group[j] = train->group ? train->group[set->rows[j]] : 0;
    }
    if (set->points.kernel)
        points_free(&set->points);
    set->points = points_new(&train->kernel, local->x, m + 1, p);
}

Matrix conditioning_covariance(ConditioningSet *set, const double *x, size_t self) {
    const size_t size = set->count + 1;
    gather_rows(set, x, self);
    for (size_t j = 0; j < size; j += PANEL) {
        const size_t width = min_size(PANEL, size - j);
        for (size_t c = j; c < j + width; c++) // clears what the last factoring left in the padding
            memset(entry(set->workspace, size, c), 0,
                   (set->workspace.rows - size) * sizeof(double));
        node_fill(&set->points, kernel_root(set->points.kernel), j, (Rows){.first = j},
                  submatrix(set->workspace, j, j, size - j, width));
    }
    add_noise(&set->local, set->workspace);
    return submatrix(set->workspace, 0, 0, size, size);
}

static bool factorize(Matrix a) {
    const size_t m = a.columns;
    if (m <= LARGEST_SMALL)
        return SIMD_PICK(small_cholesky)(a);
    if (!cholesky(submatrix(a, 0, 0, m, m)))
        return false;
    solve_right(submatrix(a, m, 0, a.rows - m, m), transpose(submatrix(a, 0, 0, m, m)));
    return true;
}

double conditioning_solve(const ConditioningSet *set, double *y) {
    const size_t m = set->count;
    const Matrix a = submatrix(set->workspace, 0, 0, y ? m + 2 : m + 1, m);
    for (size_t j = 0; y && j < m; j++)
        *entry(a, m + 1, j) = y[j];
    if (!factorize(a))
        return NAN;
    double variance = *entry(set->workspace, m, m);
    for (size_t j = 0; j < m; j++) {
        set->w[j] = *entry(a, m, j);
        variance -= square(set->w[j]);
    }
    SIMD_PICK(small_back_solve)(a, set->w);
    for (size_t j = 0; y && j < m; j++)
        y[j] = *entry(a, m + 1, j);
    if (y)
        SIMD_PICK(small_back_solve)(a, y);
    return variance < 0 ? 0 : variance;
}
