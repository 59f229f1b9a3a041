// The kernel on whole rows is an RBF, by Nyström's approximation on centres from both sides
// (Chatalic, Letizia, Schreuder and Rosasco 2025).
#include "drift/discrepancy.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "kernel/matrices.h"

enum { CENTERS = 256, LEVEL_AXES = 4, ROWS_AT_ONCE = 128, BLOCKS_A_JOB = 4 };

static const double SQUARED_BANDWIDTHS[] = {1, 0.35, 0.12}; // for each feature that varies
static const double LEAST_PIVOT = 1e-6;

// A bin is its score on one axis, and each level has another. Many levels get random directions.
static Matrix embedding_of(const Bins *bins, Random *random) {
    size_t levels = 0;
    for (size_t k = 0; k < bins->count; k++)
        levels += isnan(bins->score[k]) != 0;
    const size_t first = levels < bins->count;
    const Matrix points =
        matrix_new(bins->count < 2 ? 0 : first + min_size(levels, LEVEL_AXES), bins->count);
    for (size_t k = 0, level = 0; points.rows > 0 && k < bins->count; k++)
        if (!isnan(bins->score[k]))
            *entry(points, 0, k) = bins->score[k];
        else if (levels <= LEVEL_AXES)
            *entry(points, first + level++, k) = M_SQRT2;
        else
            for (size_t axis = first; axis < points.rows; axis++)
                *entry(points, axis, k) = random_normal(random) / sqrt(LEVEL_AXES);
    return points;
}

typedef struct {
    const Bins *features;
    Matrix *embeddings;
    size_t count, dim;
    const Blocks *blocks;
    // For the present kernel.
    Points centers;
    Matrix sums; // a column for each block
} Joint;

static double *points_of(const Joint *j, const size_t *rows, size_t count) {
    double *x = NEW(double, count * j->dim), *next = x;
    for (size_t i = 0; i < count; i++)
        for (size_t d = 0; d < j->count; d++)
            for (size_t axis = 0; axis < j->embeddings[d].rows; axis++)
                *next++ = *entry(j->embeddings[d], axis, j->features[d].of_row[rows[i]]);
    return x;
}

static void sum_blocks(void *context, size_t first, size_t end) {
    const Joint *j = context;
    const size_t *start = j->blocks->sorted.start, m = j->centers.count;
    const Matrix buffer = matrix_uncleared(m, ROWS_AT_ONCE);
    for (size_t u = first; u < end; u++)
        for (size_t at = start[u]; at < start[u + 1]; at += ROWS_AT_ONCE) {
            const Matrix k = submatrix(buffer, 0, 0, m, min_size(ROWS_AT_ONCE, start[u + 1] - at));
            double *x = points_of(j, j->blocks->sorted.rows + at, k.columns);
            kernel_matrix(&j->centers, x, k);
            for (size_t c = 0; c < k.columns; c++)
                add_multiple(entry(j->sums, 0, u), 1, entry(k, 0, c), m);
            FREE(x);
        }
    matrix_free(buffer);
}

// Pivoted Cholesky drops the candidates that the others all but determine.
static void measure(Joint *j, double gamma, const double *candidates, size_t count,
                    Matrix contrasts, double *out) {
    Kernel kernel = kernel_of_leaf((Leaf){.kind = KERNEL_RBF}, &gamma, 1);
    Points all = points_new(&kernel, candidates, count, j->dim);
    const Matrix gram = matrix_new(count, count);
    kernel_gram(&all, gram);
    size_t order[CENTERS];
    const size_t m = cholesky_pivoted(gram, LEAST_PIVOT, order);
    double *centers = gather(candidates, j->dim, order, m);
    j->centers = points_new(&kernel, centers, m, j->dim);
    j->sums = matrix_new(m, j->blocks->count);
    parallel_ranges(sum_blocks, j, j->blocks->count, j->blocks->count > CENTERS ? BLOCKS_A_JOB : 1);
    const Matrix gaps = matrix_new(m, contrasts.columns);
    multiply(1, j->sums, contrasts, 0, gaps);
    solve_left(submatrix(gram, 0, 0, m, m), gaps);
    for (size_t b = 0; b < gaps.columns; b++)
        out[b] = dot(entry(gaps, 0, b), entry(gaps, 0, b), m);
    matrix_free(gaps);
    matrix_free(j->sums);
    points_free(&j->centers);
    FREE(centers);
    matrix_free(gram);
    points_free(&all);
    kernel_free(&kernel);
}

Matrix joint_discrepancies(const Bins *features, size_t count, const Blocks *blocks,
                           Matrix contrasts, Random *random) {
    Joint j = {
        .features = features, .embeddings = NEW(Matrix, count), .count = count, .blocks = blocks};
    double varying = 0;
    for (size_t d = 0; d < count; d++) {
        j.embeddings[d] = embedding_of(features + d, random);
        j.dim += j.embeddings[d].rows;
        varying += j.embeddings[d].rows > 0;
    }
    const size_t used = blocks->sorted.start[blocks->count], m = min_size(used, CENTERS);
    size_t *places = random_subset(random, used, m),
           *rows = gather_counts(blocks->sorted.rows, places, m);
    double *candidates = points_of(&j, rows, m);
    const Matrix out = matrix_new(contrasts.columns, LENGTH(SQUARED_BANDWIDTHS));
    for (size_t k = 0; varying > 1 && k < LENGTH(SQUARED_BANDWIDTHS); k++) {
        progress("comparing whole rows", (double)k / (double)out.columns);
        measure(&j, 1 / (2 * varying * SQUARED_BANDWIDTHS[k]), candidates, m, contrasts,
                entry(out, 0, k));
    }
    for (size_t d = 0; d < count; d++)
        matrix_free(j.embeddings[d]);
    FREE(j.embeddings);
    FREE(candidates);
    FREE(rows);
    FREE(places);
    return out;
}
