#include "numeric/matrix.h"

#include "base/memory.h"
#include "numeric/lapack.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

enum { GRAM_BLOCK = 512 };

static enum CBLAS_TRANSPOSE form(Matrix a) {
    return a.transposed ? CblasTrans : CblasNoTrans;
}

Matrix matrix_new(size_t rows, size_t columns) {
    return matrix_view(allocate(rows, columns * sizeof(double)), rows, columns);
}

void matrix_free(Matrix a) {
    free(a.at);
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
    const Matrix copy = matrix_view(RESIZE(double, NULL, a.rows *a.columns), a.rows, a.columns);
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

void add_gram(double alpha, Matrix a, Matrix c) {
    cblas_dsyrk(CblasColMajor, CblasLower, form(a), (int)a.rows, (int)a.columns, alpha, a.at,
                (int)a.stride, 1, c.at, (int)c.stride);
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

bool cholesky(Matrix a) {
    int fault = 0;
    LAPACK_dpotrf("L", INT(a.rows), a.at, INT(a.stride), &fault);
    // dpotrf reports success on NaN, which then reaches the diagonal.
    return fault == 0 && isfinite(cholesky_log_determinant(a));
}

void cholesky_solve(Matrix l, Matrix b) {
    solve_left(l, b);
    solve_left(transpose(l), b);
}

void cholesky_invert(Matrix l) {
    LAPACK_dpotri("L", INT(l.rows), l.at, INT(l.stride), UNHEEDED);
}

void triangular_invert(Matrix l) {
    LAPACK_dtrtri("L", "N", INT(l.rows), l.at, INT(l.stride), UNHEEDED);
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
    LAPACK_dpstrf("L", INT(a.rows), a.at, INT(a.stride), pivots, &rank, &tolerance, work, UNHEEDED);
    for (size_t i = 0; i < (size_t)rank; i++)
        order[i] = (size_t)pivots[i] - 1;
    free(pivots);
    free(work);
    // dpstrf takes its first pivot however small it is.
    return rank > 0 && *a.at * *a.at > tolerance ? (size_t)rank : 0;
}
