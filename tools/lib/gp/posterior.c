#include "gp/posterior.h"

#include "base/memory.h"
#include "numeric/array.h"

enum {
    BLOCK = 1536,            // rows whose variances are found together
    LARGEST_INVERTED = 4000, // up to here dtrmm is enough faster than dtrsm to repay an inverse
};

bool factor_scaled(Matrix k, const double *root, double diagonal, Matrix out) {
    if (root) {
#pragma omp parallel for schedule(dynamic, 32)
        for (size_t j = 0; j < k.rows; j++) {
            const double *from = entry(k, 0, j);
            double *to = entry(out, 0, j);
            for (size_t i = j; i < k.rows; i++)
                to[i] = root[i] * from[i] * root[j];
        }
    }
    for (size_t j = 0; j < k.rows; j++)
        *entry(out, j, j) += diagonal;
    return cholesky(out);
}

double posterior_bytes(size_t rows) {
    return bytes_for(rows, rows + BLOCK);
}

Posterior posterior_new(const Kernel *kernel, const Data *data, double group_variance) {
    return (Posterior){.mean = expansion_new(kernel, data->x, data->n, data->p, 1),
                       .group = group_variance > 0 ? COPY(size_t, data->group, data->n) : NULL,
                       .group_variance = group_variance};
}

Matrix posterior_gram(const Posterior *posterior) {
    const Expansion *f = &posterior->mean;
    const Matrix k = matrix_new(f->count, f->count);
    Points points = points_new(&f->kernel, f->centers, f->count, f->dim);
    kernel_gram(&points, k);
    points_free(&points);
    group_effects_add((GroupEffects){posterior->group, posterior->group_variance}, k);
    return k;
}

bool posterior_factor(Posterior *posterior) {
    memory_require(posterior_bytes(posterior->mean.count), "the predictive sd", GIVE_UP_THE_SD);
    posterior->factor = posterior_gram(posterior);
    return factor_scaled(posterior->factor, posterior->root, posterior->diagonal,
                         posterior->factor);
}

Status posterior_prepare(Posterior *posterior) {
    if (!posterior->factor.at && !posterior_factor(posterior))
        return failure(RAISE_THE_NOISE, "the kernel matrix is singular, so there is no sd");
    posterior->is_inverted = posterior->mean.count <= LARGEST_INVERTED;
    if (posterior->is_inverted)
        triangular_invert(posterior->factor);
    return SUCCESS;
}

// Takes ‖L⁻¹Sk‖² off the variance for each column k, which it destroys.
static void subtract_explained(const Posterior *posterior, Matrix k, double *variance) {
    if (posterior->root) {
#pragma omp parallel for
        for (size_t c = 0; c < k.columns; c++)
            multiply_each(entry(k, 0, c), posterior->root, k.rows);
    }
    if (posterior->is_inverted)
        multiply_triangular(posterior->factor, k);
    else
        solve_left(posterior->factor, k);
#pragma omp parallel for
    for (size_t c = 0; c < k.columns; c++) {
        const double left = variance[c] - dot(entry(k, 0, c), entry(k, 0, c), k.rows);
        variance[c] = left < 0 ? 0 : left; // an overflow stays NaN
    }
}

double *posterior_variances(const Posterior *posterior, const double *x, size_t rows) {
    const Expansion *f = &posterior->mean;
    double *moved = f->origin ? less_origin(x, rows, f->dim, f->origin) : NULL;
    const double *z = moved ? moved : x;
    double *variance = kernel_diagonal(&f->kernel, z, rows, f->dim);
    Points points = points_new(&f->kernel, f->centers, f->count, f->dim);
    const Matrix buffer = matrix_new(f->count, min_size(BLOCK, rows));
    for (size_t first = 0; first < rows; first += BLOCK) {
        progress("predictive variances", (double)first / (double)rows);
        const Matrix k = submatrix(buffer, 0, 0, f->count, min_size(BLOCK, rows - first));
        kernel_matrix(&points, z + first * f->dim, k);
        subtract_explained(posterior, k, variance + first);
    }
    points_free(&points);
    matrix_free(buffer);
    FREE(moved);
    return variance;
}

void posterior_free(Posterior *posterior) {
    expansion_free(&posterior->mean);
    FREE(posterior->root);
    FREE(posterior->group);
    matrix_free(posterior->factor);
}
