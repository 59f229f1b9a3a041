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
    const Points points = {.kernel = kernel,
                           .count = count,
                           .dim = dim,
                           .rows = rows,
                           .leaves = NEW(LeafPoints, kernel->node_count)};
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

// What the threads share as they fill or multiply by a kernel matrix, a strip of columns each.
typedef struct {
    const Points *points;
    const double *x;
    Matrix v, out;
    const Lifted *lifted;
} Strips;

static size_t strip_count(size_t columns, size_t width) {
    return (columns + width - 1) / width;
}

static void fill_strip(void *context, size_t number) {
    const Strips *s = context;
    const size_t i = number * STRIP;
    fill(s->points, 0, (Rows){.x = s->x + i * s->points->dim},
         submatrix(s->out, 0, i, s->out.rows, min_size(STRIP, s->out.columns - i)));
}

void kernel_matrix(const Points *points, const double *x, Matrix out) {
    parallel_for(fill_strip, &(Strips){.points = points, .x = x, .out = out},
                 strip_count(out.columns, STRIP), deserves_threads(out.rows, out.columns));
}

static void fill_lower_strip(void *context, size_t number) {
    const Strips *s = context;
    const size_t i = number * STRIP, rows = s->points->count - i;
    fill(s->points, i, (Rows){.first = i}, submatrix(s->out, i, i, rows, min_size(STRIP, rows)));
}

void kernel_gram(const Points *points, Matrix out) {
    const size_t n = points->count;
    parallel_for(fill_lower_strip, &(Strips){.points = points, .out = out}, strip_count(n, STRIP),
                 deserves_threads(n, n / 2));
}

static void sum_strip(void *context, size_t number) {
    const Strips *s = context;
    const size_t i = number * MOST_SUMS, count = min_size(MOST_SUMS, s->out.columns - i);
    const double *x = s->x + i * s->points->dim;
    if (s->lifted->mean)
        lifted_add_product(s->lifted, s->v.at, x, count, s->out.at + i);
    else
        leaf_add_product(s->points->leaves, s->v.at, x, count, s->out.at + i);
}

// A leaf's values can be summed as they are made, without being stored.
static void leaf_times_vector(Strips strips) {
    const size_t n = strips.points->count, rows = strips.out.columns;
    strips.v.at =
        memcpy(allocate_aligned(padded(n), sizeof(double)), strips.v.at, n * sizeof(double));
    Lifted lifted = lifted_new(strips.points->leaves);
    strips.lifted = &lifted;
    parallel_for(sum_strip, &strips, strip_count(rows, MOST_SUMS), deserves_threads(rows, n));
    lifted_free(&lifted);
    FREE(strips.v.at);
}

static void multiply_strip(void *context, size_t number) {
    const Strips *s = context;
    const size_t n = s->points->count, i = number * TILE;
    const Matrix buffer = matrix_new(min_size(TILE, n), min_size(TILE, s->out.columns - i));
    for (size_t j = 0; j < n; j += TILE) {
        const Matrix tile = submatrix(buffer, 0, 0, min_size(TILE, n - j), buffer.columns);
        fill(s->points, j, (Rows){.x = s->x + i * s->points->dim}, tile);
        multiply(1, transpose(submatrix(s->v, j, 0, tile.rows, s->v.columns)), tile, 1,
                 submatrix(s->out, 0, i, s->out.rows, tile.columns));
    }
    matrix_free(buffer);
}

void kernel_product(const Points *points, Matrix v, const double *x, Matrix out) {
    const Kernel *kernel = points->kernel;
    Strips strips = {.points = points, .x = x, .v = v, .out = out};
    matrix_clear(out);
    if (v.columns == 1 && kernel->node_count == 1 && kernel->nodes->leaf.kind < KERNEL_CONSTANT)
        leaf_times_vector(strips);
    else
        parallel_for(multiply_strip, &strips, strip_count(out.columns, TILE),
                     deserves_threads(out.columns, points->count));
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

static void keep_strip(void *context, size_t number) {
    const Points *points = context;
    const size_t n = points->count, i = number * SMALL_TILE;
    for (size_t j = i; j < n; j += SMALL_TILE)
        fill(points, j, (Rows){.first = i}, tile_at(points->tiles, place_of(j, i), n, j, i));
}

void points_keep_tiles(Points *points) {
    const size_t n = points->count;
    if (n > MOST_KEPT)
        return;
    points->tiles = tiles_new(place_of(n - 1, n - 1) + 1);
    parallel_for(keep_strip, points, strip_count(n, SMALL_TILE), true);
}

typedef struct {
    const Points *points;
    Matrix v, sums; // the latter has n columns for each thread
    size_t part, parts, threads;
} GramProduct;

// Adds to a thread's sum the part of VK that comes from its share of the lower triangle's tiles.
static void add_tiles(void *context, size_t thread) {
    const GramProduct *product = context;
    const Points *points = product->points;
    const size_t n = points->count, worker = thread * product->parts + product->part,
                 workers = product->threads * product->parts;
    const Matrix v = product->v, out = submatrix(product->sums, 0, thread * n, v.rows, n);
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
    GramProduct product = {.points = points,
                           .v = across,
                           .sums = sums,
                           .part = part,
                           .parts = parts,
                           .threads = threads};
    parallel_for(add_tiles, &product, threads, true);
#pragma omp parallel for if (deserves_threads(n, v.columns * threads))
    for (size_t i = 0; i < n; i++) {
        for (size_t t = 1; t < threads; t++)
            add_multiple(entry(sums, 0, i), 1, entry(sums, 0, t * n + i), v.columns);
        for (size_t c = 0; c < v.columns; c++)
            *entry(out, i, c) = *entry(sums, c, i);
    }
    matrix_free(across);
    matrix_free(sums);
}
