#include "numeric/matrix.h"

#include "base/memory.h"
#include "numeric/lapack.h"

#include <cblas.h>
#include <math.h>
#include <omp.h>
#include <string.h>

enum { GRAM_BLOCK = 512 };

// OpenBLAS's threaded dsyrk overruns its buffer from an order of about 62,000, and so do the LAPACK
// routines that call it. This leaves room for builds with other buffers.
enum { SAFE_ORDER = 16384 };

static enum CBLAS_TRANSPOSE form(Matrix a) {
    return a.transposed ? CblasTrans : CblasNoTrans;
}

Matrix matrix_new(size_t rows, size_t columns) {
    return matrix_view(allocate(rows, columns * sizeof(double)), rows, columns);
}

Matrix matrix_uncleared(size_t rows, size_t columns) {
    return matrix_view(allocate_uncleared(rows, columns * sizeof(double)), rows, columns);
}

void matrix_free(Matrix a) {
    FREE(a.at);
}

void matrix_clear(Matrix a) {
    for (size_t j = 0; j < a.columns; j++)
        memset(entry(a, 0, j), 0, a.rows * sizeof(double));
}

void matrix_fill(Matrix a, double value) {
    for (size_t j = 0; j < a.columns; j++)
        for (size_t i = 0; i < a.rows; i++)
            *entry(a, i, j) = value;
}

double blas_dot(const double *a, const double *b, size_t count) {
    return cblas_ddot((int)count, a, 1, b, 1);
}

void add_outer_product(double alpha, const double *v, Matrix c) {
    cblas_dsyr(CblasColMajor, CblasLower, (int)c.rows, alpha, v, 1, c.at, (int)c.stride);
}

void matrix_copy(Matrix from, Matrix to) {
    for (size_t j = 0; j < from.columns; j++)
        for (size_t i = 0; i < from.rows; i++)
            *entry(to, i, j) = *entry(from, i, j);
}

Matrix matrix_copy_lower(Matrix a) {
    const Matrix copy = matrix_uncleared(a.rows, a.columns);
    for (size_t j = 0; j < a.columns; j++)
        memcpy(entry(copy, j, j), entry(a, j, j), (a.rows - j) * sizeof(double));
    return copy;
}

void multiply(double alpha, Matrix a, Matrix b, double beta, Matrix c) {
    const Matrix stored = a.transposed ? transpose(a) : a;
    if (c.columns == 1 && !b.transposed && a.columns > 0)
        cblas_dgemv(CblasColMajor, form(a), (int)stored.rows, (int)stored.columns, alpha, a.at,
                    (int)a.stride, b.at, 1, beta, c.at, 1);
    else
        cblas_dgemm(CblasColMajor, form(a), form(b), (int)c.rows, (int)c.columns, (int)a.columns,
                    alpha, a.at, (int)a.stride, b.at, (int)b.stride, beta, c.at, (int)c.stride);
}

void multiply_symmetric(Matrix a, Matrix b, Matrix c) {
    if (c.columns == 1)
        cblas_dsymv(CblasColMajor, CblasLower, (int)a.rows, 1, a.at, (int)a.stride, b.at, 1, 0,
                    c.at, 1);
    else
        cblas_dsymm(CblasColMajor, CblasLeft, CblasLower, (int)c.rows, (int)c.columns, 1, a.at,
                    (int)a.stride, b.at, (int)b.stride, 0, c.at, (int)c.stride);
}

void multiply_triangular(Matrix l, Matrix b) {
    cblas_dtrmm(CblasColMajor, CblasLeft, CblasLower, form(l), CblasNonUnit, (int)b.rows,
                (int)b.columns, 1, l.at, (int)l.stride, b.at, (int)b.stride);
}

// A symmetric or triangular matrix from some row and column on, cut after `block` of them.
typedef struct {
    Matrix corner, below, rest;
} Parts;

static Parts parts_of(Matrix a, size_t first, size_t block) {
    const size_t size = min_size(block, a.rows - first), next = first + size, left = a.rows - next;
    Parts parts = {.corner = submatrix(a, first, first, size, size)};
    if (left > 0) {
        parts.below = submatrix(a, next, first, left, size);
        parts.rest = submatrix(a, next, next, left, left);
    }
    return parts;
}

void add_gram_in_blocks(double alpha, Matrix a, Matrix c, size_t block) {
    for (size_t first = 0; first < c.rows; first += block) {
        const Parts p = parts_of(c, first, block);
        const Matrix top = submatrix(a, first, 0, p.corner.rows, a.columns);
        cblas_dsyrk(CblasColMajor, CblasLower, form(a), (int)top.rows, (int)a.columns, alpha,
                    top.at, (int)a.stride, 1, p.corner.at, (int)c.stride);
        if (p.below.rows > 0)
            multiply(alpha, submatrix(a, first + block, 0, p.below.rows, a.columns), transpose(top),
                     1, p.below);
    }
}

void add_gram(double alpha, Matrix a, Matrix c) {
    add_gram_in_blocks(alpha, a, submatrix(c, 0, 0, a.rows, a.rows), SAFE_ORDER);
}

void add_weighted_gram(Matrix a, const double *w, Matrix c) {
    const size_t most = min_size(GRAM_BLOCK, a.columns);
    // The block is laid out as A is, so that the copy runs along memory.
    const Matrix block =
        a.transposed ? transpose(matrix_new(most, a.rows)) : matrix_new(a.rows, most);
    size_t column[GRAM_BLOCK];
    double root[GRAM_BLOCK];
    for (size_t next = 0; next < a.columns;) {
        size_t count = 0;
        for (; next < a.columns && count < most; next++)
            if (w[next] > 0) {
                column[count] = next;
                root[count++] = sqrt(w[next]);
            }
        if (a.transposed)
            for (size_t i = 0; i < a.rows; i++)
                for (size_t j = 0; j < count; j++)
                    *entry(block, i, j) = root[j] * *entry(a, i, column[j]);
        else
            for (size_t j = 0; j < count; j++)
                for (size_t i = 0; i < a.rows; i++)
                    *entry(block, i, j) = root[j] * *entry(a, i, column[j]);
        add_gram(1, submatrix(block, 0, 0, a.rows, count), c);
    }
    matrix_free(block);
}

void solve_left(Matrix l, Matrix b) {
    if (b.columns == 1)
        cblas_dtrsv(CblasColMajor, CblasLower, form(l), CblasNonUnit, (int)b.rows, l.at,
                    (int)l.stride, b.at, 1);
    else
        cblas_dtrsm(CblasColMajor, CblasLeft, CblasLower, form(l), CblasNonUnit, (int)b.rows,
                    (int)b.columns, 1, l.at, (int)l.stride, b.at, (int)b.stride);
}

void solve_right(Matrix b, Matrix l) {
    cblas_dtrsm(CblasColMajor, CblasRight, CblasLower, form(l), CblasNonUnit, (int)b.rows,
                (int)b.columns, 1, l.at, (int)l.stride, b.at, (int)b.stride);
}

void mirror_lower(Matrix a) {
    for (size_t j = 0; j < a.columns; j++)
        for (size_t i = j + 1; i < a.rows; i++)
            *entry(a, j, i) = *entry(a, i, j);
}

bool cholesky_in_blocks(Matrix a, size_t block) {
    int info = 0;
    for (size_t first = 0; first < a.rows && info == 0; first += block) {
        const Parts p = parts_of(a, first, block);
        LAPACK_dpotrf("L", INT(p.corner.rows), p.corner.at, INT(a.stride), &info);
        if (info == 0 && p.below.rows > 0) {
            solve_right(p.below, transpose(p.corner));
            add_gram_in_blocks(-1, p.below, p.rest, block);
        }
    }
    // dpotrf reports success on NaN, which then reaches the diagonal.
    return info == 0 && isfinite(cholesky_log_determinant(a));
}

bool cholesky(Matrix a) {
    return cholesky_in_blocks(a, SAFE_ORDER);
}

void cholesky_solve(Matrix l, Matrix b) {
    solve_left(l, b);
    solve_left(transpose(l), b);
}

// A⁻¹ = L⁻ᵀL⁻¹, as in dpotri.
void cholesky_invert_in_blocks(Matrix l, size_t block) {
    triangular_invert(l);
    for (size_t first = 0; first < l.rows; first += block) {
        const Parts p = parts_of(l, first, block);
        LAPACK_dlauum("L", INT(p.corner.rows), p.corner.at, INT(l.stride), IGNORED_INFO);
        if (p.below.rows > 0) {
            add_gram_in_blocks(1, transpose(p.below), p.corner, block);
            multiply_triangular(transpose(p.rest), p.below);
        }
    }
}

void cholesky_invert(Matrix l) {
    cholesky_invert_in_blocks(l, SAFE_ORDER);
}

void triangular_invert(Matrix l) {
    LAPACK_dtrtri("L", "N", INT(l.rows), l.at, INT(l.stride), IGNORED_INFO);
}

double cholesky_log_determinant(Matrix l) {
    double total = 0;
    for (size_t i = 0; i < l.rows; i++)
        total += 2 * log(*entry(l, i, i));
    return total;
}

size_t cholesky_pivoted(Matrix a, double tolerance, size_t *order) {
    int *pivots = NEW(int, a.rows), rank = 0;
    double *work = NEW(double, 2 * a.rows);
    const int threads = omp_get_max_threads();
    if (a.rows > SAFE_ORDER) // pivots cross any blocks, and on one thread dsyrk is sound
        omp_set_num_threads(1);
    LAPACK_dpstrf("L", INT(a.rows), a.at, INT(a.stride), pivots, &rank, &tolerance, work,
                  IGNORED_INFO);
    omp_set_num_threads(threads);
    for (size_t i = 0; i < (size_t)rank; i++)
        order[i] = (size_t)pivots[i] - 1;
    FREE(pivots);
    FREE(work);
    // dpstrf takes its first pivot however small it is.
    return rank > 0 && *a.at * *a.at > tolerance ? (size_t)rank : 0;
}
