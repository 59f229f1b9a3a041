#include "gp/criterion.h"

#include "base/memory.h"
#include "gp/laplace.h"
#include "numeric/array.h"
#include "solve/ridge.h"

#include <string.h>

// With A = K + ρI, a regression block has two terms: yᵀA⁻¹y and ln|A|. Each is a column of its
// value followed by its gradient. A classifier uses the first column for its log likelihood.
enum { QUADRATIC, DETERMINANT, TERMS };

static void regression_terms(const Kernel *kernel, double rho, const Points *points,
                             const double *y, Matrix terms) {
    const size_t n = points->count;
    double *quadratic = entry(terms, 0, QUADRATIC), *determinant = entry(terms, 0, DETERMINANT);
    const Matrix a = ridge_factor(kernel, points, rho, NULL);
    if (!a.at) {
        determinant[0] = INFINITY;
        return;
    }
    double *alpha = COPY(double, y, n);
    cholesky_solve(a, vector_view(alpha, n));
    quadratic[0] = dot(y, alpha, n);
    quadratic[1] = rho * dot(alpha, alpha, n);
    determinant[0] = cholesky_log_determinant(a);
    cholesky_invert(a);
    for (size_t i = 0; i < n; i++)
        determinant[1] -= rho * *entry(a, i, i);
    kernel_gradient(kernel, points, a, determinant + 2);
    for (size_t j = 0; j < n; j++) {
        double *column = entry(a, 0, j);
        for (size_t i = j; i < n; i++)
            column[i] = -alpha[i] * alpha[j];
    }
    kernel_gradient(kernel, points, a, quadratic + 2);
    free(alpha);
    free(a.at);
}

static void block_terms(const Kernel *kernel, const Block *block, const double *theta,
                        Matrix terms) {
    const Data *data = &block->data;
    double *z = NEW(double, data->n * data->p);
    for (size_t d = 0; d < data->p; d++) {
        const double scale = exp(-theta[1 + d]);
        for (size_t i = 0; i < data->n; i++)
            z[i * data->p + d] = data->x[i * data->p + d] * scale;
    }
    Points points = points_new(z, data->n, data->p);
    if (data->classes) {
        Laplace fit = laplace_fit(kernel, exp(theta[0]), &points, data->y, block->a, terms.at + 1);
        terms.at[0] = fit.log_likelihood;
        laplace_free(&fit);
    } else {
        regression_terms(kernel, exp(-theta[0]), &points, data->y, terms);
    }
    points_free(&points);
    free(z);
}

// The sum over the blocks. Many blocks take a thread each; one block's algebra takes them all.
static Matrix total_terms(const Evidence *evidence, const double *theta) {
    const size_t length = evidence->blocks->data.p + 2, size = length * TERMS;
    const Matrix all = matrix_new(length, TERMS * evidence->count);
    if (evidence->count == 1) {
        block_terms(&evidence->kernel, evidence->blocks, theta, all);
        return all;
    }
#pragma omp parallel for schedule(dynamic)
    for (size_t b = 0; b < evidence->count; b++)
        block_terms(&evidence->kernel, &evidence->blocks[b], theta,
                    submatrix(all, 0, b * TERMS, length, TERMS));
    for (size_t i = size; i < size * evidence->count; i++)
        all.at[i % size] += all.at[i];
    return all;
}

double evidence_at(Evidence *evidence, const double *theta, double *gradient) {
    const Matrix terms = total_terms(evidence, theta);
    double value = terms.at[0];
    if (evidence->blocks->data.classes) {
        evidence->variance = exp(theta[0]);
        memcpy(gradient, terms.at + 1, (terms.rows - 1) * sizeof *gradient);
    } else {
        const double *quadratic = entry(terms, 0, QUADRATIC);
        const double *determinant = entry(terms, 0, DETERMINANT);
        double n = 0;
        for (size_t b = 0; b < evidence->count; b++)
            n += (double)evidence->blocks[b].data.n;
        const double variance = evidence->variance = quadratic[0] / n;
        value =
            variance > 0 ? -(n * (log(2 * M_PI * variance) + 1) + determinant[0]) / 2 : -INFINITY;
        for (size_t i = 1; i < terms.rows; i++)
            gradient[i - 1] = -(quadratic[i] / variance + determinant[i]) / 2;
    }
    free(terms.at);
    return value;
}

void evidence_add(Evidence *evidence, const Data *data, const size_t *rows, size_t count) {
    evidence->blocks = RESIZE(Block, evidence->blocks, evidence->count + 1);
    evidence->blocks[evidence->count++] =
        (Block){data_subset(data, rows, count), NEW(double, count)};
}

void evidence_clear(Evidence *evidence) {
    for (size_t b = 0; b < evidence->count; b++) {
        data_free(&evidence->blocks[b].data);
        free(evidence->blocks[b].a);
    }
    free(evidence->blocks);
    evidence->blocks = NULL;
    evidence->count = 0;
}
