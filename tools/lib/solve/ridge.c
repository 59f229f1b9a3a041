#include "solve/ridge.h"

#include "base/memory.h"
#include "base/message.h"
#include "numeric/array.h"
#include "solve/pcg.h"

#include <string.h>

enum {
    LARGEST_DIRECT = 3000, // rows up to which Cholesky is quick, as well as the more exact
    SMALLEST_SWEEP = 600,
    SYSTEMS_AT_ONCE = 32,
};

static const double DIRECT_TOLERANCE = 1e-5; // a worse residual means a singular system

// Every rank's rows.
static Data pooled(const Data *data, Span share) {
    return (Data){.n = share.total,
                  .p = data->p,
                  .x = team_gather(data->x, data->p, share),
                  .y = team_gather(data->y, 1, share),
                  .weight = team_gather(data->weight, 1, share)};
}

// Writes y less its weighted mean, and returns the mean.
static double center(const Data *data, const double *weight, const RidgeSettings *settings,
                     double *centered) {
    const double mean = settings->no_center ? 0 : weighted_mean(data->y, weight, data->n);
    for (size_t i = 0; i < data->n; i++)
        centered[i] = data->y[i] - mean;
    return mean;
}

Matrix ridge_factor(const Kernel *kernel, const Points *points, double lambda,
                    const double *weight) {
    const size_t n = points->count;
    const Matrix a = matrix_new(n, n);
    kernel_gram(kernel, points, a);
    for (size_t i = 0; i < n; i++)
        *entry(a, i, i) += weight ? lambda / weight[i] : lambda;
    if (cholesky(a))
        return a;
    free(a.at);
    return (Matrix){0};
}

static double residual_of(const Expansion *f, const Points *points, double lambda,
                          const double *weight, const double *y) {
    const size_t n = points->count;
    double *r = NEW(double, n);
    kernel_gram_product(&f->kernel, points, vector_view(f->coefficients, n), vector_view(r, n));
    for (size_t i = 0; i < n; i++)
        r[i] += lambda / weight[i] * f->coefficients[i] - y[i];
    const double norm = dot(y, y, n), residual = norm > 0 ? sqrt(dot(r, r, n) / norm) : 0;
    free(r);
    return residual;
}

static void solve_directly(Ridge *ridge, const Points *points, double lambda, const double *weight,
                           const double *y) {
    const size_t n = points->count;
    memory_require(bytes_for(n, n), "the direct solver", ITERATE_INSTEAD);
    double *diagonal = kernel_diagonal(&ridge->f.kernel, points->rows, n, points->dim);
    const double scale = fmax(diagonal[argmax(diagonal, n)], 1e-100);
    free(diagonal);
    progress("factoring the kernel matrix", 0);
    ridge->solver = SOLVER_DIRECT;
    ridge->iterations = 0;
    for (int attempt = 0; attempt < 6; attempt++) {
        ridge->jitter = attempt == 0 ? 0 : scale * pow(10, attempt - 11);
        ridge->factor = ridge_factor(&ridge->f.kernel, points, lambda + ridge->jitter, weight);
        if (!ridge->factor.at)
            continue;
        memcpy(ridge->f.coefficients, y, n * sizeof *y);
        cholesky_solve(ridge->factor, vector_view(ridge->f.coefficients, n));
        ridge->residual = residual_of(&ridge->f, points, lambda + ridge->jitter, weight, y);
        if (ridge->residual <= DIRECT_TOLERANCE) {
            if (attempt > 0 && team_rank() == 0)
                warn("the kernel matrix is singular; added a jitter of %.3g to its diagonal",
                     ridge->jitter);
            return;
        }
        free(ridge->factor.at);
    }
    fail("the kernel matrix is not positive definite; run standardize first, or regularise more");
}

static bool can_solve_directly(size_t n, const RidgeSettings *settings) {
    return settings->solver == SOLVER_AUTO && team_all(bytes_for(n, n) < memory_available());
}

// Where Cholesky is the fall-back, stop iterating once it would have been as quick.
static PcgLimits limits_for(size_t n, const RidgeSettings *settings) {
    const size_t most = can_solve_directly(n, settings) ? 100 + n / 100 : SIZE_MAX;
    return (PcgLimits){settings->tolerance, min_size(most, settings->most_iterations)};
}

static bool solve_iteratively(Ridge *ridge, const Points *points, const RidgeSettings *settings,
                              const double *weight, const double *y) {
    const size_t n = points->count;
    const RidgeSystems system = {vector_view(weight, n), vector_view(y, n), &settings->lambda, 1};
    const PcgLimits limits = limits_for(n, settings);
    const Sketch sketch = pcg_sketch(&ridge->f.kernel, points, settings->lambda, 1);
    const Matrix fitted = matrix_new(n, 1);
    const PcgOutcome outcome = pcg_solve(&ridge->f.kernel, points, &sketch, system, limits,
                                         vector_view(ridge->f.coefficients, n), fitted);
    free(sketch.f.at);
    free(fitted.at);
    ridge->solver = SOLVER_ITERATIVE;
    ridge->iterations = outcome.iterations;
    ridge->residual = outcome.residual;
    if (outcome.converged)
        return true;
    if (!can_solve_directly(n, settings))
        fail("conjugate gradients did not converge: the residual is %.2g after %zu iterations; "
             "regularise more, or use --solver direct or krr --centers",
             outcome.residual, outcome.iterations);
    note("conjugate gradients did not converge in %zu iterations; solving directly",
         outcome.iterations);
    return false;
}

void ridge_fit(Ridge *ridge, const Data *data, const Kernel *kernel,
               const RidgeSettings *settings) {
    const Data all = pooled(data, team_place(data->n));
    *ridge = (Ridge){.f = expansion_new(kernel, all.x, all.n, all.p, 1)};
    *ridge->f.bias = center(&all, all.weight, settings, all.y);
    Points points = points_new(all.x, all.n, all.p);
    const bool iterates = settings->solver == SOLVER_AUTO
                              ? all.n > LARGEST_DIRECT && settings->lambda > 0
                              : settings->solver == SOLVER_ITERATIVE;
    if (!iterates || !solve_iteratively(ridge, &points, settings, all.weight, all.y))
        solve_directly(ridge, &points, settings->lambda, all.weight, all.y);
    points_free(&points);
    free(all.y);
    free(all.weight);
}

void ridge_free(Ridge *ridge) {
    expansion_free(&ridge->f);
    free(ridge->factor.at);
}

typedef struct {
    const Kernel *kernel;
    const RidgeSettings *settings;
    Data all;
    Span share;
    double *fold; // of every rank's rows
    Points points;
    Sketch sketch;
} Sweep;

// Solves `folds` folds from `first` for every λ together.
static bool sweep_folds(const Sweep *sweep, size_t first, size_t folds, const double *lambda,
                        size_t count, double *out) {
    const size_t n = sweep->all.n;
    const RidgeSystems systems = {matrix_new(n, folds), matrix_new(n, folds), lambda, count};
    double *mean = NEW(double, folds);
    for (size_t k = 0; k < folds; k++) {
        double *weight = entry(systems.weight, 0, k);
        for (size_t i = 0; i < n; i++)
            weight[i] = sweep->fold[i] == (double)(first + k) ? 0 : sweep->all.weight[i];
        mean[k] = center(&sweep->all, weight, sweep->settings, entry(systems.y, 0, k));
    }
    const Matrix alpha = matrix_new(n, folds * count), fitted = matrix_new(n, folds * count);
    const PcgOutcome outcome = pcg_solve(sweep->kernel, &sweep->points, &sweep->sketch, systems,
                                         limits_for(n, sweep->settings), alpha, fitted);
    for (size_t i = 0; i < sweep->share.count; i++) {
        const size_t row = sweep->share.first + i, k = (size_t)sweep->fold[row] - first;
        for (size_t l = 0; k < folds && l < count; l++)
            out[l * sweep->share.count + i] = mean[k] + *entry(fitted, row, k * count + l);
    }
    free(systems.weight.at);
    free(systems.y.at);
    free(mean);
    free(alpha.at);
    free(fitted.at);
    return outcome.converged;
}

bool ridge_sweep(const Data *data, const Folds *folds, const Kernel *kernel,
                 const RidgeSettings *settings, const double *lambda, size_t count, double *out) {
    const Span share = team_place(data->n);
    const double least = smallest(lambda, count);
    if (settings->solver == SOLVER_DIRECT || share.total < SMALLEST_SWEEP || least == 0)
        return false;
    double *fold = NEW(double, data->n);
    for (size_t i = 0; i < data->n; i++)
        fold[i] = (double)folds->of_row[i];
    Sweep sweep = {kernel, settings, pooled(data, share), share,
                   .fold = team_gather(fold, 1, share)};
    sweep.points = points_new(sweep.all.x, share.total, data->p);
    const size_t lambdas = min_size(count, SYSTEMS_AT_ONCE);
    const size_t group = min_size(SYSTEMS_AT_ONCE / lambdas, folds->count);
    sweep.sketch = pcg_sketch(kernel, &sweep.points, least, group * lambdas);
    bool converged = true;
    for (size_t l = 0; l < count; l += lambdas)
        for (size_t first = 0; converged && first < folds->count; first += group)
            converged = sweep_folds(&sweep, first, min_size(group, folds->count - first),
                                    lambda + l, min_size(lambdas, count - l), out + l * data->n);
    free(fold);
    free(sweep.fold);
    free(sweep.sketch.f.at);
    points_free(&sweep.points);
    data_free(&sweep.all);
    return converged;
}
