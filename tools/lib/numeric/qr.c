#include "numeric/qr.h"

#include "base/memory.h"
#include "numeric/lapack.h"

// Room for LAPACK's blocked algorithms, whose blocks are at most 64 columns.
static size_t work_size(Matrix a) {
    return 66 * (a.columns + 1);
}

// A copy of the upper triangle that a factoring leaves.
static Matrix upper_part(Matrix a) {
    const Matrix r = matrix_new(min_size(a.rows, a.columns), a.columns);
    for (size_t j = 0; j < r.columns; j++)
        for (size_t i = 0; i <= j && i < r.rows; i++)
            *entry(r, i, j) = *entry(a, i, j);
    return r;
}

// Returns R, and leaves Q's reflectors in A and `tau`.
static Matrix factor(Matrix a, double *tau, double *work) {
    LAPACK_dgeqrf(INT(a.rows), INT(a.columns), a.at, INT(a.stride), tau, work, INT(work_size(a)),
                  IGNORED_INFO);
    return upper_part(a);
}

// Pivoting is slow, so a tall A is first reduced to its triangle without it.
Matrix qr_pivoted(Matrix a, size_t *order) {
    double *tau = NEW(double, a.columns), *work = NEW(double, work_size(a));
    int *pivots = NEW(int, a.columns);
    const bool is_tall = a.rows > a.columns;
    const Matrix b = is_tall ? factor(a, tau, work) : a;
    LAPACK_dgeqp3(INT(b.rows), INT(b.columns), b.at, INT(b.stride), pivots, tau, work,
                  INT(work_size(b)), IGNORED_INFO);
    for (size_t k = 0; k < a.columns; k++)
        order[k] = (size_t)pivots[k] - 1;
    const Matrix r = upper_part(b);
    if (is_tall)
        matrix_free(b);
    FREE(pivots);
    FREE(tau);
    FREE(work);
    return r;
}

// A(AᵀA)⁻¹ = QR⁻ᵀ
void qr_pseudo_invert(Matrix a) {
    double *tau = NEW(double, a.columns), *work = NEW(double, work_size(a));
    const Matrix r = factor(a, tau, work), l = matrix_new(r.rows, r.rows);
    LAPACK_dorgqr(INT(a.rows), INT(a.columns), INT(a.columns), a.at, INT(a.stride), tau, work,
                  INT(work_size(a)), IGNORED_INFO);
    matrix_copy(transpose(r), l);
    solve_right(a, l);
    matrix_free(r);
    matrix_free(l);
    FREE(tau);
    FREE(work);
}
