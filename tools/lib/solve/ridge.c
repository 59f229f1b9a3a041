#include "solve/ridge.h"

#include "base/memory.h"
#include "base/message.h"
#include "numeric/array.h"
#include "solve/pcg.h"

#include <string.h>

enum {
    LARGEST_DIRECT = 3000, // rows up to which Cholesky is quick, as well as the more exact
    SMALLEST_PATH = 600,   // rows from which one solve for all folds beats separate fits
    SYSTEMS_AT_ONCE = 32,
};

static const double DIRECT_TOLERANCE = 1e-5; // a worse residual means a singular system

// Every rank's rows.
static Data all_gather(const Data *data, Span span) {
    return (Data){.n = span.total,
                  .p = data->p,
                  .x = comm_gather(data->comm, data->x, data->p, span),
                  .y = comm_gather(data->comm, data->y, 1, span),
                  .weight = comm_gather(data->comm, data->weight, 1, span),
                  .comm = data->comm};
}

// Writes y less its weighted mean, and returns the mean.
static double center(const Data *data, const double *weight, const RidgeSettings *settings,
                     double *centered) {
    const double mean = settings->no_center ? 0 : weighted_mean(data->y, weight, data->n);
    for (size_t i = 0; i < data->n; i++)
        centered[i] = data->y[i] - mean;
    return mean;
}

// The Cholesky factor of K + λW⁻¹, or a matrix whose `at` is NULL.
static Matrix ridge_factor(const Points *points, double lambda, const double *weight) {
    const size_t n = points->count;
    const Matrix a = matrix_new(n, n);
    kernel_gram(points, a);
    for (size_t i = 0; i < n; i++)
        *entry(a, i, i) += lambda / weight[i];
    if (cholesky(a))
        return a;
    matrix_free(a);
    return (Matrix){0};
}

static double residual_of(const Expansion *f, const Points *points, double lambda,
                          const double *weight, const double *y) {
    const size_t n = points->count;
    double *r = NEW(double, n);
    kernel_gram_product(points, vector_view(f->coefficients, n), 0, 1, vector_view(r, n));
    for (size_t i = 0; i < n; i++)
        r[i] += lambda / weight[i] * f->coefficients[i] - y[i];
    const double norm = dot(y, y, n), residual = norm > 0 ? sqrt(dot(r, r, n) / norm) : 0;
    FREE(r);
    return residual;
}

// Whether the system could be solved with that jitter.
static bool try_jitter(Ridge *ridge, const Points *points, const Data *all, double lambda) {
    matrix_free(ridge->factor);
    ridge->factor = ridge_factor(points, lambda + ridge->solve.jitter, all->weight);
    if (!ridge->factor.at)
        return false;
    memcpy(ridge->f.coefficients, all->y, all->n * sizeof *all->y);
    cholesky_solve(ridge->factor, vector_view(ridge->f.coefficients, all->n));
    ridge->solve.residual =
        residual_of(&ridge->f, points, lambda + ridge->solve.jitter, all->weight, all->y);
    return ridge->solve.residual <= DIRECT_TOLERANCE;
}

static Status solve_directly(Ridge *ridge, const Points *points, const Data *all, double lambda) {
    const size_t n = all->n;
    memory_require(bytes_for(n, n), "the direct solver", ITERATE_INSTEAD);
    progress("factoring the kernel matrix", 0);
    ridge->solve.solver = SOLVER_DIRECT;
    ridge->solve.iterations = 0;
    if (try_jitter(ridge, points, all, lambda))
        return SUCCESS;
    double *diagonal = kernel_diagonal(&ridge->f.kernel, all->x, n, all->p);
    const double scale = fmax(largest(diagonal, n), 1e-100);
    FREE(diagonal);
    for (int power = -10; power <= -6; power++) {
        ridge->solve.jitter = scale * pow(10, power);
        if (try_jitter(ridge, points, all, lambda)) {
            warn("the kernel matrix is singular; added a jitter of %.3g to its diagonal",
                 ridge->solve.jitter);
            return SUCCESS;
        }
    }
    return failure(STANDARDIZE_OR_REGULARIZE, "the kernel matrix is not positive definite");
}

static bool can_fall_back(const Data *all, const RidgeSettings *settings) {
    return settings->solver == SOLVER_AUTO &&
           comm_all(all->comm, bytes_for(all->n, all->n) < memory_available());
}

// Where Cholesky is the fall-back, stop iterating once it would have been as quick.
static PcgLimits limits_for(const Data *all, const RidgeSettings *settings) {
    const size_t most = can_fall_back(all, settings) ? 100 + all->n / 100 : SIZE_MAX;
    return (PcgLimits){settings->tolerance, min_size(most, settings->most_iterations)};
}

Status not_converged(const RidgeSolve *solve, const char *remedy) {
    return failure(
        remedy, "conjugate gradients did not converge: the residual is %.2g after %zu iterations",
        solve->residual, solve->iterations);
}

static Status solve_iteratively(Ridge *ridge, const Points *points, const Data *all,
                                const RidgeSettings *settings) {
    const size_t n = all->n;
    const RidgeSystems system = {vector_view(all->weight, n), vector_view(all->y, n),
                                 &settings->lambda, 1};
    const PcgLimits limits = limits_for(all, settings);
    const Sketch sketch = pcg_sketch(all->comm, points, settings->lambda, 1);
    const Matrix fitted = matrix_new(n, 1);
    const PcgOutcome outcome =
        pcg_solve(points, &sketch, system, limits, vector_view(ridge->f.coefficients, n), fitted);
    matrix_free(sketch.f);
    matrix_free(fitted);
    ridge->solve.solver = SOLVER_ITERATIVE;
    ridge->solve.iterations = outcome.iterations;
    ridge->solve.residual = outcome.residual;
    if (outcome.converged)
        return SUCCESS;
    if (!can_fall_back(all, settings))
        return not_converged(&ridge->solve, SOLVE_ANOTHER_WAY);
    note("conjugate gradients did not converge in %zu iterations; solving directly",
         outcome.iterations);
    return solve_directly(ridge, points, all, settings->lambda);
}

static bool should_iterate(size_t n, const RidgeSettings *settings) {
    if (settings->solver == SOLVER_AUTO)
        return n > LARGEST_DIRECT && settings->lambda > 0;
    return settings->solver == SOLVER_ITERATIVE;
}

Status ridge_fit(const RidgeSettings *settings, const Kernel *kernel, const Data *data,
                 Ridge *ridge) {
    Data all = all_gather(data, comm_place(data->comm, data->n));
    *ridge = (Ridge){.f = expansion_new(kernel, all.x, all.n, all.p, 1)};
    *ridge->f.bias = center(&all, all.weight, settings, all.y);
    Points points = points_new(kernel, all.x, all.n, all.p);
    Status status = kernel_check(kernel, all.x, all.n, all.p);
    if (!status.failed)
        status = should_iterate(all.n, settings)
                     ? solve_iteratively(ridge, &points, &all, settings)
                     : solve_directly(ridge, &points, &all, settings->lambda);
    points_free(&points);
    data_free(&all);
    return status;
}

Status ridge_check(const Kernel *kernel, const Data *data) {
    const Status own = kernel_check(kernel, data->x, data->n, data->p);
    if (comm_all(data->comm, !own.failed) || own.failed)
        return own;
    return failure(STANDARDIZE_FIRST, "the kernel overflows on another rank's rows");
}

void ridge_free(Ridge *ridge) {
    expansion_free(&ridge->f);
    matrix_free(ridge->factor);
}

typedef struct {
    const RidgeSettings *settings;
    Data all;
    Span span;
    double *fold; // of every rank's rows
    Points points;
    Sketch sketch;
} Path;

// Solves `folds` folds from `first` for every λ together.
static bool solve_folds(const Path *path, size_t first, size_t folds, const double *lambda,
                        size_t count, double *out) {
    const size_t n = path->all.n;
    const RidgeSystems systems = {matrix_new(n, folds), matrix_new(n, folds), lambda, count};
    double *mean = NEW(double, folds);
    for (size_t k = 0; k < folds; k++) {
        double *weight = entry(systems.weight, 0, k);
        for (size_t i = 0; i < n; i++)
            weight[i] = path->fold[i] == (double)(first + k) ? 0 : path->all.weight[i];
        mean[k] = center(&path->all, weight, path->settings, entry(systems.y, 0, k));
    }
    const Matrix alpha = matrix_new(n, folds * count), fitted = matrix_new(n, folds * count);
    const PcgOutcome outcome = pcg_solve(&path->points, &path->sketch, systems,
                                         limits_for(&path->all, path->settings), alpha, fitted);
    for (size_t i = 0; i < path->span.count; i++) {
        const size_t row = path->span.first + i, k = (size_t)path->fold[row] - first;
        if (k >= folds)
            continue;
        for (size_t l = 0; l < count; l++)
            out[l * path->span.count + i] = mean[k] + *entry(fitted, row, k * count + l);
    }
    matrix_free(systems.weight);
    matrix_free(systems.y);
    FREE(mean);
    matrix_free(alpha);
    matrix_free(fitted);
    return outcome.converged;
}

bool ridge_cross_validate(const Data *data, const Folds *folds, const Kernel *kernel,
                          const RidgeSettings *settings, const double *lambda, size_t count,
                          double *out) {
    const Span span = comm_place(data->comm, data->n);
    const double least = smallest(lambda, count);
    if (settings->solver == SOLVER_DIRECT || span.total < SMALLEST_PATH || least == 0 ||
        ridge_check(kernel, data).failed)
        return false;
    double *fold = NEW(double, data->n);
    for (size_t i = 0; i < data->n; i++)
        fold[i] = (double)folds->of_row[i];
    Path path = {.settings = settings,
                 .all = all_gather(data, span),
                 .span = span,
                 .fold = comm_gather(data->comm, fold, 1, span)};
    path.points = points_new(kernel, path.all.x, span.total, data->p);
    points_keep_tiles(&path.points);
    const size_t lambdas = min_size(count, SYSTEMS_AT_ONCE);
    const size_t group = min_size(SYSTEMS_AT_ONCE / lambdas, folds->count);
    path.sketch = pcg_sketch(data->comm, &path.points, least, group * lambdas);
    bool converged = true;
    for (size_t l = 0; l < count; l += lambdas)
        for (size_t first = 0; converged && first < folds->count; first += group)
            converged = solve_folds(&path, first, min_size(group, folds->count - first), lambda + l,
                                    min_size(lambdas, count - l), out + l * data->n);
    FREE(fold);
    FREE(path.fold);
    matrix_free(path.sketch.f);
    points_free(&path.points);
    data_free(&path.all);
    return converged;
}
