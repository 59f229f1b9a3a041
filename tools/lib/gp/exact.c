// With S = √W, the system is A = (K + noise · W⁻¹)⁻¹ = S(SKS + noise · I)⁻¹S, and α = Ay.
#include "gp/exact.h"

#include "base/memory.h"
#include "numeric/array.h"

static void solve_for_mean(const Observed *observed, Posterior *posterior) {
    const Matrix alpha = matrix_view(posterior->mean.coefficients, observed->n, observed->outputs);
    matrix_copy(transpose(matrix_view(observed->y, observed->outputs, observed->n)), alpha);
    for (size_t c = 0; c < alpha.columns; c++)
        multiply_each(entry(alpha, 0, c), posterior->root, alpha.rows);
    cholesky_solve(posterior->factor, alpha);
    for (size_t c = 0; c < alpha.columns; c++)
        multiply_each(entry(alpha, 0, c), posterior->root, alpha.rows);
}

Status exact_fit(const Observed *observed, bool keeps_factor, Posterior *posterior) {
    const size_t n = observed->n;
    *posterior = (Posterior){
        .mean = expansion_new(observed->kernel, observed->x, n, observed->p, observed->outputs),
        .root = NEW(double, n),
        .diagonal = observed->noise,
        .group = observed->effects.variance > 0 ? COPY(size_t, observed->effects.group, n) : NULL,
        .group_variance = observed->effects.variance};
    for (size_t i = 0; i < n; i++)
        posterior->root[i] = sqrt(observed->weight[i]);
    if (!posterior_factor(posterior))
        return failure(NO_REMEDY, "the kernel matrix is singular");
    solve_for_mean(observed, posterior);
    if (keeps_factor) {
        triangular_invert(posterior->factor);
        posterior->is_inverted = true;
    } else {
        exact_drop_factor(posterior);
    }
    return SUCCESS;
}

void exact_drop_factor(Posterior *posterior) {
    matrix_free(posterior->factor);
    posterior->factor = (Matrix){0};
}

Forecast exact_predict(const Posterior *posterior, const double *x, size_t rows,
                       bool wants_variance) {
    return (Forecast){expansion_predict(&posterior->mean, x, rows),
                      wants_variance ? posterior_variances(posterior, x, rows) : NULL};
}

// A row's residual is αᵢ/Aᵢᵢ, with the variance 1/Aᵢᵢ (Rasmussen and Williams 2006, §5.4.2).
Forecast exact_leave_out(const Posterior *posterior, const Observed *observed, const size_t *rows,
                         size_t count) {
    const size_t n = observed->n, outputs = observed->outputs;
    const Forecast forecast = {gather(observed->y, outputs, rows, count), NEW(double, count)};
    for (size_t k = 0; k < count; k++) {
        const size_t i = rows[k];
        const double *column = entry(posterior->factor, i, i);
        const double precision = observed->weight[i] * blas_dot(column, column, n - i);
        for (size_t c = 0; c < outputs; c++)
            forecast.mean[k * outputs + c] -= posterior->mean.coefficients[c * n + i] / precision;
        forecast.variance[k] = fmax(1 / precision - observed->noise / observed->weight[i], 0);
    }
    return forecast;
}
