#include "kernel/matrices.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "kernel/lifted.h"
#include "numeric/array.h"
#include "numeric/thin.h"

#include <string.h>

enum {
    TILE = 256, // a square tile of doubles stays in the L2 cache
    SMALL_TILE = 128,
    STRIP = 32,       // rows that a thread takes at a time
    MOST_KEPT = 2048, // rows whose tiles are worth keeping
};

Points points_new(const Kernel *kernel, const double *rows, size_t count, size_t dim) {
    const Points points = {kernel, count, dim, rows, .leaves = NEW(LeafPoints, kernel->node_count)};
    for (size_t k = 0; k < kernel->node_count; k++)
        if (kernel->nodes[k].operation == NODE_LEAF)
            points.leaves[k] =
                leaf_points_new(&kernel->nodes[k].leaf, kernel->parameters, rows, count, dim);
    return points;
}

void points_free(Points *points) {
    for (size_t k = 0; k < points->kernel->node_count; k++)
        leaf_points_free(&points->leaves[k]);
    FREE(points->leaves);
    matrix_free(points->tiles);
}

double *kernel_diagonal(const Kernel *kernel, const double *x, size_t count, size_t dim) {
    double *diagonal = NEW(double, count), *value = NEW(double, kernel->node_count);
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < kernel->node_count; k++) {
            const Node *node = &kernel->nodes[k];
            if (node->operation == NODE_LEAF)
                value[k] = leaf_diagonal(&node->leaf, kernel->parameters, x + i * dim, dim);
            else if (node->operation == NODE_SUM)
                value[k] = value[node->left] + value[node->right];
            else
                value[k] = value[node->left] * value[node->right];
        }
        diagonal[i] = value[kernel_root(kernel)];
    }
    FREE(value);
    return diagonal;
}

Status kernel_check(const Kernel *kernel, const double *x, size_t count, size_t dim) {
    double *diagonal = kernel_diagonal(kernel, x, count, dim);
    const bool is_finite = isfinite(sum(diagonal, count));
    FREE(diagonal);
    return is_finite ? SUCCESS
                     : failure(STANDARDIZE_FIRST, "the kernel overflows on features this large");
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree.
void node_fill(const Points *points, size_t node, size_t from, Rows rows, Matrix out) {
    const Node *nodes = points->kernel->nodes, *own = &nodes[node];
    if (own->operation == NODE_LEAF) {
        leaf_fill(&points->leaves[node], false, from, rows, out);
        return;
    }
    node_fill(points, own->right, from, rows, out);
    if (own->operation == NODE_PRODUCT && node_is_constant(&nodes[own->left])) {
        for (size_t c = 0; c < out.columns; c++)
            scale_by(entry(out, 0, c), points->leaves[own->left].formula.gamma, out.rows);
        return;
    }
    const Matrix left = matrix_new(out.rows, out.columns);
    node_fill(points, own->left, from, rows, left);
    for (size_t c = 0; c < out.columns; c++)
        if (own->operation == NODE_SUM)
            add_multiple(entry(out, 0, c), 1, entry(left, 0, c), out.rows);
        else
            multiply_each(entry(out, 0, c), entry(left, 0, c), out.rows);
    matrix_free(left);
}

static void fill(const Points *points, size_t from, Rows rows, Matrix out) {
    node_fill(points, kernel_root(points->kernel), from, rows, out);
}

void kernel_matrix(const Points *points, const double *x, Matrix out) {
    if (out.columns <= STRIP) { // the SVM asks for single rows, where even a skipped fork shows
        fill(points, 0, (Rows){.x = x}, out);
        return;
    }
#pragma omp parallel for schedule(dynamic) if (deserves_threads(out.rows, out.columns))
    for (size_t i = 0; i < out.columns; i += STRIP)
        fill(points, 0, (Rows){.x = x + i * points->dim},
             submatrix(out, 0, i, out.rows, min_size(STRIP, out.columns - i)));
}

void kernel_gram(const Points *points, Matrix out) {
    const size_t n = points->count;
#pragma omp parallel for schedule(dynamic) if (deserves_threads(n, n / 2))
    for (size_t i = 0; i < n; i += STRIP)
        fill(points, i, (Rows){.first = i}, submatrix(out, i, i, n - i, min_size(STRIP, n - i)));
}

// A leaf's values can be summed as they are made, without being stored.
static void leaf_times_vector(const Points *points, const double *v, const double *x, size_t rows,
                              double *out) {
    double *whole = allocate_aligned(padded(points->count), sizeof(double));
    memcpy(whole, v, points->count * sizeof *v);
    Lifted lifted = lifted_new(points->leaves);
#pragma omp parallel for schedule(dynamic) if (deserves_threads(rows, points->count))
    for (size_t i = 0; i < rows; i += MOST_SUMS) {
        const size_t count = min_size(MOST_SUMS, rows - i);
        if (lifted.mean)
            lifted_add_product(&lifted, whole, x + i * points->dim, count, out + i);
        else
            leaf_add_product(points->leaves, whole, x + i * points->dim, count, out + i);
    }
    lifted_free(&lifted);
    FREE(whole);
}

void kernel_product(const Points *points, Matrix v, const double *x, Matrix out) {
    const Kernel *kernel = points->kernel;
    matrix_clear(out);
    if (v.columns == 1 && kernel->node_count == 1 && !node_is_constant(kernel->nodes)) {
        leaf_times_vector(points, v.at, x, out.columns, out.at);
        return;
    }
#pragma omp parallel if (deserves_threads(out.columns, points->count))
    {
        const Matrix buffer = matrix_new(TILE, TILE);
#pragma omp for schedule(dynamic)
        for (size_t i = 0; i < out.columns; i += TILE)
            for (size_t j = 0; j < points->count; j += TILE) {
                const Matrix tile = submatrix(buffer, 0, 0, min_size(TILE, points->count - j),
                                              min_size(TILE, out.columns - i));
                fill(points, j, (Rows){.x = x + i * points->dim}, tile);
                multiply(1, transpose(submatrix(v, j, 0, tile.rows, v.columns)), tile, 1,
                         submatrix(out, 0, i, out.rows, tile.columns));
            }
        matrix_free(buffer);
    }
}

// out += VB, for thin matrices or for single rows, which are not padded.
static void add_product(Matrix v, Matrix b, Matrix out) {
    if (v.rows > 1)
        thin_add_product(v, b, out);
    else
        multiply(1, transpose(b), vector_view(v.at, v.columns), 1,
                 vector_view(out.at, out.columns));
}

// One row more than they need, so that a row of a tile does not fall in one cache set.
static Matrix tiles_new(size_t count) {
    return thin_new(SMALL_TILE + 1, count * SMALL_TILE);
}

// The room, at a place in `tiles`, for the tile that starts at row j and column i of K.
static Matrix tile_at(Matrix tiles, size_t place, size_t n, size_t j, size_t i) {
    return submatrix(tiles, 0, place * SMALL_TILE, min_size(SMALL_TILE, n - j),
                     min_size(SMALL_TILE, n - i));
}

static size_t place_of(size_t j, size_t i) {
    const size_t row = j / SMALL_TILE;
    return row * (row + 1) / 2 + i / SMALL_TILE;
}

void points_keep_tiles(Points *points) {
    const size_t n = points->count;
    if (n > MOST_KEPT)
        return;
    points->tiles = tiles_new(place_of(n - 1, n - 1) + 1);
#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < n; i += SMALL_TILE)
        for (size_t j = i; j < n; j += SMALL_TILE)
            fill(points, j, (Rows){.first = i}, tile_at(points->tiles, place_of(j, i), n, j, i));
}

// Adds to `out` the part of VK that comes from every `workers`-th tile of the lower triangle.
static void add_tiles(const Points *points, Matrix v, size_t worker, size_t workers, Matrix out) {
    const size_t n = points->count;
    const Matrix buffer = tiles_new(1);
    size_t turn = 0;
    for (size_t i = 0; i < n; i += SMALL_TILE)
        for (size_t j = i; j < n; j += SMALL_TILE) {
            if (turn++ % workers != worker)
                continue;
            const Matrix tile = points->tiles.at ? tile_at(points->tiles, place_of(j, i), n, j, i)
                                                 : tile_at(buffer, 0, n, j, i);
            if (!points->tiles.at)
                fill(points, j, (Rows){.first = i}, tile);
            add_product(submatrix(v, 0, j, v.rows, tile.rows), tile,
                        submatrix(out, 0, i, v.rows, tile.columns));
            if (j != i)
                add_product(submatrix(v, 0, i, v.rows, tile.columns), transpose(tile),
                            submatrix(out, 0, j, v.rows, tile.rows));
        }
    matrix_free(buffer);
}

static Matrix rows_new(size_t rows, size_t columns) {
    return rows > 1 ? thin_new(rows, columns) : matrix_new(1, columns);
}

// Each thread has fixed tiles and its own sum, so the rounding is the same on every run.
void kernel_gram_product(const Points *points, Matrix v, size_t part, size_t parts, Matrix out) {
    const size_t n = v.rows, threads = threads_for(n, n / 2);
    const Matrix across = rows_new(v.columns, n), sums = rows_new(v.columns, n * threads);
    matrix_copy(transpose(v), across);
#pragma omp parallel num_threads((int)threads)
    {
#pragma omp for schedule(static, 1)
        for (size_t t = 0; t < threads; t++)
            add_tiles(points, across, t * parts + part, threads * parts,
                      submatrix(sums, 0, t * n, v.columns, n));
#pragma omp for
        for (size_t i = 0; i < n; i++) {
            for (size_t t = 1; t < threads; t++)
                add_multiple(entry(sums, 0, i), 1, entry(sums, 0, t * n + i), v.columns);
            for (size_t c = 0; c < v.columns; c++)
                *entry(out, i, c) = *entry(sums, c, i);
        }
    }
    matrix_free(across);
    matrix_free(sums);
}
