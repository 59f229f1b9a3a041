#include "solve/whitening.h"

#include "base/memory.h"
#include "data/robust.h"
#include "numeric/qr.h"

enum { BLOCK = 1024 };
static const double DEPENDENT = 1e-13; // the share of a column that rounding may leave unexplained

// Each feature's unit: its spread, plus so much of its offset that the rounding of its values
// stays below DEPENDENT.
static double *units_of(const Data *data, const double *center, double lambda) {
    double *unit = NEW(double, data->p);
    RobustStats *robust_stats = data_robust_stats(data);
    for (size_t d = 0; d < data->p; d++) {
        const double size = hypot(robust_stats[d].inliers.sd, sqrt(lambda)) + fabs(center[d]) / 100;
        unit[d] = size > 0 ? size : 1;
    }
    FREE(robust_stats);
    return unit;
}

static Matrix factor_rows(const Data *data, const double *center, const double *unit,
                          size_t *order) {
    const size_t n = data->n, p = data->p;
    const double total_weight = sum(data->weight, n);
    const Matrix a = matrix_new(n, p);
    for (size_t i = 0; i < n; i++) {
        const double root = sqrt(data->weight[i] / total_weight);
        for (size_t d = 0; d < p; d++)
            *entry(a, i, d) = root * ((data->x[i * p + d] - center[d]) / unit[d]);
    }
    const Matrix r = qr_pivoted(a, order);
    matrix_free(a);
    return r;
}

static size_t rank_of(Matrix r, size_t most) {
    for (size_t k = 0; k < min_size(r.rows, most); k++) {
        const double *column = entry(r, 0, k);
        if (fabs(column[k]) <= DEPENDENT * fmax(1, sqrt(dot(column, column, k))))
            return k;
    }
    return min_size(r.rows, most);
}

// The pseudo-inverse of R in the features' own units, up to a rotation. Pivoting again in those
// units orders the coordinates by size, so that the penalty on them keeps its digits too.
static Matrix invert(Matrix r, const size_t *order, const double *unit) {
    const size_t p = r.columns, rank = r.rows;
    const Matrix raw = matrix_new(rank, p), t = matrix_new(p, rank), b = matrix_new(p, rank);
    for (size_t k = 0; k < p; k++)
        for (size_t j = 0; j < rank; j++)
            *entry(raw, j, order[k]) = *entry(r, j, k) * unit[order[k]];
    size_t *by_size = NEW(size_t, p);
    const Matrix graded = qr_pivoted(raw, by_size);
    matrix_copy(transpose(graded), t);
    qr_pseudo_invert(t);
    for (size_t j = 0; j < rank; j++)
        for (size_t k = 0; k < p; k++)
            *entry(b, by_size[k], j) = *entry(t, k, j);
    matrix_free(raw);
    matrix_free(graded);
    matrix_free(t);
    FREE(by_size);
    return b;
}

Matrix whitening_new(const Data *data, const double *center, double lambda) {
    const size_t n = data->n, p = data->p;
    memory_require(bytes_for(n, p) + 5 * bytes_for(min_size(n, p), p), "factoring the features",
                   USE_A_SMALLER_TABLE);
    double *unit = units_of(data, center, lambda);
    size_t *order = NEW(size_t, p);
    const Matrix r = factor_rows(data, center, unit, order);
    const size_t rank = rank_of(r, n - 1);
    const Matrix b = rank > 0 ? invert(submatrix(r, 0, 0, rank, p), order, unit) : matrix_new(p, 0);
    matrix_free(r);
    FREE(order);
    FREE(unit);
    return b;
}

void whitening_project(Matrix b, const Data *data, const double *center, Matrix out) {
    const size_t p = data->p;
    const Matrix buffer = matrix_new(p, min_size(BLOCK, data->n));
    for (size_t first = 0; first < data->n; first += BLOCK) {
        const Matrix x = submatrix(buffer, 0, 0, p, min_size(BLOCK, data->n - first));
        for (size_t i = 0; i < x.columns; i++)
            for (size_t d = 0; d < p; d++)
                *entry(x, d, i) = data->x[(first + i) * p + d] - center[d];
        multiply(1, transpose(b), x, 0, submatrix(out, 0, first, out.rows, x.columns));
    }
    matrix_free(buffer);
}
