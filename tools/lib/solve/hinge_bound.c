#include "solve/hinge_bound.h"

#include "base/memory.h"
#include "numeric/array.h"
#include "numeric/matrix.h"

enum { ROUNDS = 8, BLOCK = 256, MOST_FEATURES = 500 };

double hinge_dual_bound(const Data *data, const double *center, const double *alpha,
                        double lambda) {
    const size_t p = data->p;
    double mass[2] = {0}, *sums = NEW(double, 2 * p); // of α and of αx, for each class
    for (size_t i = 0; i < data->n; i++) {
        const size_t class = data->y[i] > 0;
        mass[class] += alpha[i];
#pragma omp simd
        for (size_t d = 0; d < p; d++)
            sums[class * p + d] += alpha[i] * (data->x[i * p + d] - center[d]);
    }
    const double balanced = fmin(mass[0], mass[1]);
    double quadratic = 0;
    for (size_t d = 0; d < p && balanced > 0; d++)
        quadratic +=
            square(balanced / mass[1] * sums[p + d] - balanced / mass[0] * sums[d]) / lambda;
    FREE(sums);
    const double scale = fmin(1, 2 * balanced / quadratic);
    return scale > 0 ? scale * (2 * balanced - scale * quadratic / 2) : 0;
}

// Fills a column with z = y(1, x − center) for each row from `first` on.
static void fill_signed_rows(const Data *data, const double *center, size_t first, Matrix z) {
    for (size_t k = 0; k < z.columns; k++) {
        const size_t i = first + k;
        *entry(z, 0, k) = data->y[i];
        for (size_t d = 0; d < data->p; d++)
            *entry(z, d + 1, k) = data->y[i] * (data->x[i * data->p + d] - center[d]);
    }
}

// Solves (Σ slack · zzᵀ + λI)μ = Σαz, with no λ for the bias. NULL if that is singular.
static double *multipliers_for(const Data *data, const double *center, double lambda,
                               const double *alpha, const double *slack) {
    const size_t width = data->p + 1;
    const Matrix a = matrix_new(width, width), buffer = matrix_new(width, BLOCK);
    double *mu = NEW(double, width);
    for (size_t first = 0; first < data->n; first += BLOCK) {
        const Matrix z = submatrix(buffer, 0, 0, width, min_size(BLOCK, data->n - first));
        fill_signed_rows(data, center, first, z);
        multiply(1, z, vector_view(alpha + first, z.columns), 1, vector_view(mu, width));
        add_weighted_gram(z, slack + first, a);
    }
    for (size_t d = 1; d < width; d++)
        *entry(a, d, d) += lambda;
    if (cholesky(a)) {
        cholesky_solve(a, vector_view(mu, width));
    } else {
        FREE(mu);
        mu = NULL;
    }
    matrix_free(a);
    matrix_free(buffer);
    return mu;
}

// Returns whether the step was cut short by some row's limits.
static bool take_balancing_step(const Data *data, const double *center, double lambda,
                                double *alpha) {
    const double mass = sum(data->weight, data->n);
    double *slack = NEW(double, data->n), *z = NEW(double, data->p + 1);
    for (size_t i = 0; i < data->n; i++)
        slack[i] = alpha[i] * fdim(1, alpha[i] * mass / data->weight[i]);
    double *mu = multipliers_for(data, center, lambda, alpha, slack);
    bool is_clipped = false;
    for (size_t i = 0; mu && i < data->n; i++) {
        fill_signed_rows(data, center, i, vector_view(z, data->p + 1));
        const double wanted = alpha[i] - slack[i] * dot(z, mu, data->p + 1);
        alpha[i] = fmin(fmax(wanted, 0), data->weight[i] / mass);
        is_clipped |= slack[i] > 0 && alpha[i] != wanted;
    }
    FREE(mu);
    FREE(z);
    FREE(slack);
    return is_clipped;
}

void hinge_balance(const Data *data, const double *center, double lambda, double *alpha) {
    for (size_t round = 0; data->p <= MOST_FEATURES && round < ROUNDS; round++)
        if (!take_balancing_step(data, center, lambda, alpha))
            return;
}
