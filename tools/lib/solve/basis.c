#include "solve/basis.h"

#include "base/memory.h"
#include "numeric/bulk.h"
#include "numeric/qr.h"

enum { BLOCK = 1024 };
static const double DEPENDENT = 1e-13; // the share of a column that rounding may leave unexplained

double *basis_center(const Data *data) {
    const size_t n = data->n, p = data->p;
    double *weight = COPY(double, data->weight, n), *center = NEW(double, p);
    for (size_t d = 0; d < p; d++) {
        const Bulk bulk = bulk_of(data->x + d, n, p);
        if (!bulk_is_swamped(&bulk))
            continue;
        for (size_t i = 0; i < n; i++)
            if (!bulk_holds(&bulk, data->x[i * p + d]))
                weight[i] = 0;
    }
    const bool has_near_rows = sum(weight, n) > 0;
    for (size_t d = 0; d < p; d++) {
        double *values = column_of(data->x, n, p, d);
        center[d] = weighted_mean(values, has_near_rows ? weight : data->weight, n);
        free(values);
    }
    free(weight);
    return center;
}

// Each feature's unit: its spread, plus so much of its offset that the rounding of its values
// stays below DEPENDENT.
static double *units_of(const Data *data, const double *center, double lambda) {
    double *unit = NEW(double, data->p);
    for (size_t d = 0; d < data->p; d++) {
        const double spread = bulk_of(data->x + d, data->n, data->p).near.sd;
        const double size = hypot(spread, sqrt(lambda)) + fabs(center[d]) / 100;
        unit[d] = size > 0 ? size : 1;
    }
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
    free(a.at);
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

// The pseudo-inverse of R in the features' own units. Its factoring takes the features from the
// largest down, which keeps the digits of the small ones.
static Matrix invert(Matrix r, const size_t *order, const double *unit) {
    const size_t p = r.columns, rank = r.rows;
    double *size = NEW(double, p);
    for (size_t k = 0; k < p; k++)
        size[k] = -unit[order[k]] * sqrt(dot(entry(r, 0, k), entry(r, 0, k), rank));
    size_t *by_size = sort_order(size, p);
    const Matrix t = matrix_new(p, rank), basis = matrix_new(p, rank);
    for (size_t j = 0; j < rank; j++)
        for (size_t k = 0; k < p; k++)
            *entry(t, k, j) = *entry(r, j, by_size[k]) * unit[order[by_size[k]]];
    qr_pseudo_invert(t);
    for (size_t j = 0; j < rank; j++)
        for (size_t k = 0; k < p; k++)
            *entry(basis, order[by_size[k]], j) = *entry(t, k, j);
    free(t.at);
    free(by_size);
    free(size);
    return basis;
}

// R⁻¹ in the features' own units. It needs no factoring, so no mix of units can cost it digits.
static Matrix invert_square(Matrix r, const size_t *order, const double *unit) {
    const size_t p = r.columns;
    const Matrix l = matrix_new(p, p), basis = matrix_new(p, p);
    matrix_copy(transpose(r), l);
    triangular_invert(l);
    for (size_t j = 0; j < p; j++)
        for (size_t k = 0; k <= j; k++)
            *entry(basis, order[k], j) = *entry(l, j, k) / unit[order[k]];
    free(l.at);
    return basis;
}

Matrix basis_new(const Data *data, const double *center, double lambda) {
    const size_t n = data->n, p = data->p;
    memory_require(bytes_for(n, p) + 3 * bytes_for(min_size(n, p), p), "factoring the features",
                   USE_A_SMALLER_TABLE);
    double *unit = units_of(data, center, lambda);
    size_t *order = NEW(size_t, p);
    const Matrix r = factor_rows(data, center, unit, order);
    const size_t rank = rank_of(r, n - 1);
    const Matrix kept = submatrix(r, 0, 0, rank, p);
    const Matrix basis = rank == p ? invert_square(kept, order, unit) : invert(kept, order, unit);
    free(r.at);
    free(order);
    free(unit);
    return basis;
}

void basis_project(Matrix basis, const Data *data, const double *center, Matrix out) {
    const size_t p = data->p;
    const Matrix buffer = matrix_new(p, min_size(BLOCK, data->n));
    for (size_t first = 0; first < data->n; first += BLOCK) {
        const Matrix x = submatrix(buffer, 0, 0, p, min_size(BLOCK, data->n - first));
        for (size_t i = 0; i < x.columns; i++)
            for (size_t d = 0; d < p; d++)
                *entry(x, d, i) = data->x[(first + i) * p + d] - center[d];
        multiply(1, transpose(basis), x, 0, submatrix(out, 0, first, out.rows, x.columns));
    }
    free(buffer.at);
}
