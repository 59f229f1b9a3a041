// Kernel ridge's predictions for the rows that are left out, in closed form.
#include "solve/ridge.h"

#include "base/memory.h"
#include "numeric/array.h"

#include <string.h>

// What leaving rows out needs: A⁻¹ times the centred targets and times ones, and the factor's
// inverse, whose columns have A⁻¹ as their products.
typedef struct {
    const Data *data;
    double mass, *centered; // the weights' sum, and y less its mean; NULL if no mean is taken
    double *alpha, *of_ones;
    Matrix inverse_factor;
} Inverse;

// The block of A⁻¹ for some rows in rising order: a new matrix.
static Matrix inverse_block(Matrix inverse_factor, const size_t *rows, size_t count) {
    const size_t first = *rows, height = inverse_factor.rows - first;
    const Matrix columns = matrix_new(height, count), block = matrix_new(count, count);
    for (size_t k = 0; k < count; k++)
        memcpy(entry(columns, rows[k] - first, k), entry(inverse_factor, rows[k], rows[k]),
               (inverse_factor.rows - rows[k]) * sizeof(double));
    add_gram(1, transpose(columns), block);
    matrix_free(columns);
    return block;
}

// How far the mean falls without the rows.
static double fall_of_mean(const Inverse *inverse, const size_t *rows, size_t count) {
    double total = 0, mass = inverse->mass;
    for (size_t k = 0; inverse->centered && k < count; k++) {
        total += inverse->data->weight[rows[k]] * inverse->centered[rows[k]];
        mass -= inverse->data->weight[rows[k]];
    }
    return total / mass;
}

// Given the others, the rows' errors have the covariance C, the inverse of their block of A⁻¹, and
// they are C times their part of α.
static void leave_rows_out(const Inverse *inverse, const size_t *rows, size_t count, double *pred,
                           double *spread) {
    const Matrix c = inverse_block(inverse->inverse_factor, rows, count);
    const double fall = fall_of_mean(inverse, rows, count);
    double *error = NEW(double, count);
    for (size_t k = 0; k < count; k++)
        error[k] = inverse->alpha[rows[k]] + fall * inverse->of_ones[rows[k]];
    const bool is_regular = cholesky(c);
    if (is_regular) {
        cholesky_solve(c, vector_view(error, count));
        cholesky_invert(c);
    }
    for (size_t k = 0; k < count; k++) {
        pred[rows[k]] = is_regular ? inverse->data->y[rows[k]] - error[k] : NAN;
        spread[rows[k]] = *entry(c, k, k);
    }
    FREE(error);
    matrix_free(c);
}

// The rows, group by group.
static size_t *group_order(const Data *data) {
    double *key = NEW(double, data->n);
    for (size_t i = 0; i < data->n; i++)
        key[i] = (double)(data->group ? data->group[i] : i);
    size_t *order = sort_order(key, data->n);
    FREE(key);
    return order;
}

double *ridge_leave_out(Matrix factor, const Data *data, bool no_center, double *spread) {
    const size_t n = data->n;
    Inverse inverse = {.data = data,
                       .mass = sum(data->weight, n),
                       .alpha = NEW(double, n),
                       .of_ones = filled(n, 1),
                       .inverse_factor = factor};
    const double mean = no_center ? 0 : weighted_mean(data->y, data->weight, n);
    for (size_t i = 0; i < n; i++)
        inverse.alpha[i] = data->y[i] - mean;
    inverse.centered = no_center ? NULL : COPY(double, inverse.alpha, n);
    cholesky_solve(factor, vector_view(inverse.alpha, n));
    cholesky_solve(factor, vector_view(inverse.of_ones, n));
    triangular_invert(factor);
    double *pred = NEW(double, n);
    size_t *order = group_order(data);
    for (size_t start = 0, end = 1; start < n; start = end++) {
        while (data->group && end < n && data->group[order[end]] == data->group[order[start]])
            end++;
        leave_rows_out(&inverse, order + start, end - start, pred, spread);
    }
    FREE(order);
    FREE(inverse.centered);
    FREE(inverse.alpha);
    FREE(inverse.of_ones);
    return pred;
}
