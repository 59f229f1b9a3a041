#include "numeric/thin.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "numeric/array.h"
#include "numeric/thin_simd.h"

#include <string.h>

enum { DEPTH = 128, STRIP = 240 }; // the rows and the columns of B that are taken at a time

Matrix thin_uncleared(size_t rows, size_t columns) {
    const size_t stride = (rows + THIN_UNIT - 1) / THIN_UNIT * THIN_UNIT;
    return (Matrix){allocate_uncleared(stride * columns, sizeof(double)), rows, columns, stride,
                    false};
}

void thin_clear(Matrix a) {
    memset(a.at, 0, a.stride * a.columns * sizeof(double));
}

Matrix thin_new(size_t rows, size_t columns) {
    const Matrix a = thin_uncleared(rows, columns);
    thin_clear(a);
    return a;
}

Matrix thin_copy(Matrix a) {
    const Matrix copy = thin_new(a.rows, a.columns);
    matrix_copy(a, copy);
    return copy;
}

static Matrix columns_of(Matrix a, size_t first, size_t count) {
    return submatrix(a, 0, first, a.rows, count);
}

void thin_add_product(Matrix a, Matrix b, Matrix c) {
    ThinProduct *add = SIMD_PICK(thin_product);
    for (size_t first = 0; first < b.rows; first += DEPTH) {
        const size_t count = min_size(DEPTH, b.rows - first);
        add(columns_of(a, first, count), submatrix(b, first, 0, count, b.columns), c);
    }
}

static void multiply_by_strips(Matrix a, Matrix b, Matrix c, size_t threads) {
#pragma omp parallel for num_threads((int)threads)
    for (size_t first = 0; first < b.columns; first += STRIP) {
        const Matrix strip = columns_of(c, first, min_size(STRIP, b.columns - first));
        thin_clear(strip);
        thin_add_product(a, columns_of(b, first, strip.columns), strip);
    }
}

// Each thread has its own rows of B and its own sum, so the rounding is the same on every run.
static void multiply_by_shares(Matrix a, Matrix b, Matrix c, size_t threads) {
    const Matrix sums = thin_new(c.rows, c.columns * threads);
#pragma omp parallel for num_threads((int)threads)
    for (size_t t = 0; t < threads; t++) {
        const size_t first = b.rows * t / threads, count = b.rows * (t + 1) / threads - first;
        thin_add_product(columns_of(a, first, count), submatrix(b, first, 0, count, b.columns),
                         columns_of(sums, t * c.columns, c.columns));
    }
    thin_clear(c);
    for (size_t j = 0; j < sums.columns; j++)
        add_multiple(entry(c, 0, j % c.columns), 1, entry(sums, 0, j), c.rows);
    matrix_free(sums);
}

void thin_multiply(Matrix a, Matrix b, Matrix c) {
    const size_t threads = threads_for(b.rows, b.columns);
    if (b.columns >= b.rows)
        multiply_by_strips(a, b, c, threads);
    else
        multiply_by_shares(a, b, c, threads);
}
