#include "solve/leave_out.h"

#include "base/memory.h"
#include "numeric/array.h"

#include <string.h>

// A new matrix: the block of A⁻¹ for some rows in rising order.
static Matrix precision_block(Precision precision, const size_t *rows, size_t count) {
    const Matrix a = precision.matrix, block = matrix_new(count, count);
    if (!precision.is_inverse_factor) {
        for (size_t j = 0; j < count; j++)
            for (size_t i = j; i < count; i++)
                *entry(block, i, j) = *entry(a, rows[i], rows[j]);
        return block;
    }
    const Matrix columns = matrix_new(a.rows - *rows, count);
    for (size_t k = 0; k < count; k++)
        memcpy(entry(columns, rows[k] - *rows, k), entry(a, rows[k], rows[k]),
               (a.rows - rows[k]) * sizeof(double));
    add_gram(1, transpose(columns), block);
    matrix_free(columns);
    return block;
}

static bool leave_group_out(Precision precision, const size_t *rows, size_t count, Matrix v,
                            double *variance) {
    const Matrix c = precision_block(precision, rows, count), own = matrix_new(count, v.columns);
    for (size_t k = 0; k < count; k++)
        matrix_copy(submatrix(v, rows[k], 0, 1, v.columns), submatrix(own, k, 0, 1, v.columns));
    const bool is_regular = cholesky(c);
    if (is_regular)
        cholesky_solve(c, own);
    else
        matrix_fill(own, NAN);
    if (is_regular && variance)
        cholesky_invert(c);
    for (size_t k = 0; k < count; k++) {
        matrix_copy(submatrix(own, k, 0, 1, v.columns), submatrix(v, rows[k], 0, 1, v.columns));
        if (variance)
            variance[rows[k]] = is_regular ? *entry(c, k, k) : NAN;
    }
    matrix_free(own);
    matrix_free(c);
    return is_regular;
}

bool leave_out_residuals(Precision precision, const size_t *group, Matrix v, double *variance) {
    const size_t n = v.rows;
    bool is_regular = true;
    for (size_t i = 0; !group && i < n; i++) {
        const double *diagonal = entry(precision.matrix, i, i);
        const double c =
            1 / (precision.is_inverse_factor ? blas_dot(diagonal, diagonal, n - i) : *diagonal);
        for (size_t output = 0; output < v.columns; output++)
            *entry(v, i, output) *= c;
        if (variance)
            variance[i] = c;
    }
    size_t *order = group ? code_order(group, n) : NULL;
    for (size_t start = 0, end = 0; group && start < n; start = end) {
        while (end < n && group[order[end]] == group[order[start]])
            end++;
        is_regular &= leave_group_out(precision, order + start, end - start, v, variance);
    }
    FREE(order);
    return is_regular;
}

// Without a group, the mean falls by some amount, and so every centred target rises by it. The
// residuals are linear in the targets, so they gain that multiple of those of a column of ones.
static void refit_mean(const size_t *group, const double *weight, const double *centered,
                       const double *of_ones, size_t n, double *residual) {
    double *total = NEW(double, n), *mass = filled(n, sum(weight, n));
    for (size_t i = 0; i < n; i++) {
        total[group ? group[i] : i] += weight[i] * centered[i];
        mass[group ? group[i] : i] -= weight[i];
    }
    for (size_t i = 0; i < n; i++)
        residual[i] += total[group ? group[i] : i] / mass[group ? group[i] : i] * of_ones[i];
    FREE(total);
    FREE(mass);
}

double *leave_out_predictions(Matrix inverse_factor, const size_t *group, Matrix y,
                              const double *mean_weight, double *variance) {
    const size_t n = y.rows, outputs = y.columns;
    const Matrix centered = matrix_new(n, outputs + 1), r = matrix_new(n, outputs + 1);
    matrix_copy(y, centered);
    matrix_fill(submatrix(centered, 0, outputs, n, 1), 1);
    for (size_t c = 0; mean_weight && c < outputs; c++)
        add_multiple(entry(centered, 0, c), -weighted_mean(entry(centered, 0, c), mean_weight, n),
                     entry(centered, 0, outputs), n);
    matrix_copy(centered, r);
    multiply_triangular(inverse_factor, r);
    multiply_triangular(transpose(inverse_factor), r);
    leave_out_residuals((Precision){.matrix = inverse_factor, .is_inverse_factor = true}, group, r,
                        variance);
    double *predictions = NEW(double, n *outputs);
    for (size_t c = 0; c < outputs; c++) {
        if (mean_weight)
            refit_mean(group, mean_weight, entry(centered, 0, c), entry(r, 0, outputs), n,
                       entry(r, 0, c));
        for (size_t i = 0; i < n; i++)
            predictions[i * outputs + c] = *entry(y, i, c) - *entry(r, i, c);
    }
    matrix_free(centered);
    matrix_free(r);
    return predictions;
}
