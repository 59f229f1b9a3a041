#include "kernel/kernel.h"

#include "base/memory.h"
#include "base/message.h"
#include "kernel/tile_simd.h"
#include "numeric/array.h"

#include <omp.h>
#include <string.h>

enum {
    TILE = 256,            // a square tile of doubles stays in the L2 cache
    PIECE = 4 * TILE,      // points that stay in cache while a strip of rows passes over them
    STRIP = 32,            // rows that a thread takes at a time
    THREADED_WORK = 50000, // fewer kernel values than this are not worth waking a thread
};

static const double WIDEST_EXPANDED = 1e7;

static bool deserves_threads(size_t rows, size_t columns) {
    return (double)rows * (double)columns >= THREADED_WORK && !omp_in_parallel();
}

Points points_new(const double *rows, size_t count, size_t dim) {
    // Vector code may read up to three panels past the last.
    double *panels = allocate_aligned((padded(count) + 3 * PANEL) * dim, sizeof(double));
    for (size_t i = 0; i < count; i++)
        for (size_t d = 0; d < dim; d++)
            panels[(i / PANEL * dim + d) * PANEL + i % PANEL] = rows[i * dim + d];
    return (Points){count, dim, rows, panels};
}

void points_free(Points *points) {
    free(points->panels);
}

double *kernel_diagonal(const Kernel *kernel, const double *x, size_t count, size_t dim) {
    double *diagonal = filled(count, 1);
    if (kernel_is_stationary(kernel))
        return diagonal;
    for (size_t i = 0; i < count; i++) {
        const double norm = dot(x + i * dim, x + i * dim, dim);
        diagonal[i] = kernel->kind == KERNEL_LINEAR
                          ? norm
                          : pow(kernel->gamma * norm + kernel->coef0, (double)kernel->degree);
    }
    return diagonal;
}

Status kernel_check(const Kernel *kernel, const double *x, size_t count, size_t dim) {
    double *diagonal = kernel_diagonal(kernel, x, count, dim);
    const bool is_finite = isfinite(sum(diagonal, count));
    free(diagonal);
    return is_finite ? SUCCESS
                     : failure(STANDARDIZE_FIRST, "the kernel overflows on features this large");
}

static void fill(const Kernel *kernel, bool slope, const Points *points, size_t from,
                 const double *x, Matrix out) {
    for (size_t j = 0; j < out.rows; j += PIECE)
        SIMD_PICK(kernel_tile)
    (kernel, slope, points, from + j, x,
     submatrix(out, j, 0, min_size(PIECE, out.rows - j), out.columns));
}

void kernel_matrix(const Kernel *kernel, const Points *points, const double *x, Matrix out) {
    if (out.columns <= STRIP) { // the SVM asks for single rows, where even a skipped fork shows
        fill(kernel, false, points, 0, x, out);
        return;
    }
#pragma omp parallel for schedule(dynamic) if (deserves_threads(out.rows, out.columns))
    for (size_t i = 0; i < out.columns; i += STRIP)
        fill(kernel, false, points, 0, x + i * points->dim,
             submatrix(out, 0, i, out.rows, min_size(STRIP, out.columns - i)));
}

void kernel_gram(const Kernel *kernel, const Points *points, Matrix out) {
    const size_t n = points->count;
#pragma omp parallel for schedule(dynamic) if (deserves_threads(n, n / 2))
    for (size_t i = 0; i < n; i += STRIP)
        fill(kernel, false, points, i, points->rows + i * points->dim,
             submatrix(out, i, i, n - i, min_size(STRIP, n - i)));
}

static void product_with_vector(const Kernel *kernel, const Points *points, const double *v,
                                const double *x, size_t rows, double *out) {
    double *whole = allocate_aligned(padded(points->count), sizeof(double));
    memcpy(whole, v, points->count * sizeof *v);
#pragma omp parallel for schedule(dynamic) if (deserves_threads(rows, points->count))
    for (size_t i = 0; i < rows; i += STRIP)
        for (size_t j = 0; j < points->count; j += PIECE)
            SIMD_PICK(kernel_sum)
    (kernel, points, j, min_size(j + PIECE, points->count), whole, x + i * points->dim,
     min_size(STRIP, rows - i), out + i);
    free(whole);
}

void kernel_product(const Kernel *kernel, const Points *points, Matrix v, const double *x,
                    Matrix out) {
    matrix_clear(out);
    if (v.columns == 1) {
        product_with_vector(kernel, points, v.at, x, out.columns, out.at);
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
                fill(kernel, false, points, j, x + i * points->dim, tile);
                multiply(1, transpose(submatrix(v, j, 0, tile.rows, v.columns)), tile, 1,
                         submatrix(out, 0, i, out.rows, tile.columns));
            }
        free(buffer.at);
    }
}

// Adds to `out` the part of KV that comes from every `workers`-th tile of the lower triangle.
static void add_tiles(const Kernel *kernel, const Points *points, Matrix v, size_t worker,
                      size_t workers, Matrix out) {
    const size_t n = points->count, side = v.columns == 1 ? TILE / 2 : TILE;
    const Matrix buffer = matrix_view(allocate_aligned(side * side, sizeof(double)), side, side);
    size_t turn = 0;
    for (size_t i = 0; i < n; i += side)
        for (size_t j = i; j < n; j += side) {
            if (turn++ % workers != worker)
                continue;
            const size_t rows = min_size(side, n - j), columns = min_size(side, n - i);
            const Matrix tile = submatrix(buffer, 0, 0, rows, columns);
            fill(kernel, false, points, j, points->rows + i * points->dim, tile);
            multiply(1, tile, submatrix(v, i, 0, columns, v.columns), 1,
                     submatrix(out, j, 0, rows, v.columns));
            if (j != i)
                multiply(1, transpose(tile), submatrix(v, j, 0, rows, v.columns), 1,
                         submatrix(out, i, 0, columns, v.columns));
        }
    free(buffer.at);
}

// Each thread has fixed tiles and its own sum, so the rounding is the same on every run.
void kernel_gram_product(const Kernel *kernel, const Points *points, Matrix v, size_t part,
                         size_t parts, Matrix out) {
    const size_t size = out.rows * out.columns;
    const size_t threads = deserves_threads(v.rows, v.rows / 2) ? (size_t)omp_get_max_threads() : 1;
    const Matrix sums = matrix_new(size, threads);
#pragma omp parallel for schedule(static, 1) num_threads((int)threads)
    for (size_t t = 0; t < threads; t++)
        add_tiles(kernel, points, v, t * parts + part, threads * parts,
                  matrix_view(entry(sums, 0, t), out.rows, out.columns));
    matrix_clear(out);
    for (size_t t = 0; t < threads; t++)
        for (size_t i = 0; i < size; i++)
            out.at[i] += sums.at[t * size + i];
    free(sums.at);
}

static void multiply_by_slopes(const Kernel *kernel, const Points *points, Matrix m) {
    const size_t n = points->count;
#pragma omp parallel if (deserves_threads(n, n / 2))
    {
        const Matrix buffer = matrix_new(n, PANEL);
#pragma omp for schedule(dynamic)
        for (size_t i = 0; i < n; i += PANEL) {
            const Matrix slope = submatrix(buffer, 0, 0, n - i, min_size(PANEL, n - i));
            fill(kernel, true, points, i, points->rows + i * points->dim, slope);
            for (size_t c = 0; c < slope.columns; c++)
                for (size_t r = c; r < slope.rows; r++)
                    *entry(m, i + r, i + c) *= *entry(slope, r, c);
        }
        free(buffer.at);
    }
}

// Σᵢⱼ Gᵢⱼ(zᵢ − zⱼ)², pair by pair.
static double weighted_gaps(Matrix g, const double *z, size_t stride) {
    double total = 0;
    for (size_t j = 0; j < g.columns; j++)
        for (size_t i = j + 1; i < g.rows; i++)
            if (*entry(g, i, j) != 0)
                total += 2 * *entry(g, i, j) * square(z[i * stride] - z[j * stride]);
    return total;
}

// With G = M ∘ slope, feature z contributes 2γ Σᵢⱼ Gᵢⱼ(zᵢ − zⱼ)² = 4γ Σᵢ zᵢ(zᵢ(G1)ᵢ − (Gz)ᵢ).
// The second form is one matrix product, but cancels badly once z spans very many length scales.
void kernel_gradient(const Kernel *kernel, const Points *points, Matrix m, double *gradient) {
    const size_t n = points->count, p = kernel_is_stationary(kernel) ? points->dim : 0;
    multiply_by_slopes(kernel, points, m);
    const Matrix z = matrix_new(n, p + 1), gz = matrix_new(n, p + 1);
    for (size_t i = 0; i < n; i++) {
        for (size_t d = 0; d < p; d++)
            *entry(z, i, d) = points->rows[i * p + d] - points->rows[d];
        *entry(z, i, p) = 1;
    }
    multiply_symmetric(m, z, gz);
    memset(gradient, 0, points->dim * sizeof *gradient);
    if (p == 0)
        gradient[0] = sum(gz.at, n);
    for (size_t d = 0; d < p; d++) {
        const double *feature = entry(z, 0, d);
        if (kernel->gamma * dot(feature, feature, n) > WIDEST_EXPANDED) {
            gradient[d] = 2 * kernel->gamma * weighted_gaps(m, points->rows + d, p);
            continue;
        }
        for (size_t i = 0; i < n; i++)
            gradient[d] +=
                4 * kernel->gamma * feature[i] * (feature[i] * *entry(gz, i, p) - *entry(gz, i, d));
    }
    free(z.at);
    free(gz.at);
}
