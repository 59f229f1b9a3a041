// With S = √W and α = Su, the system is (SKS + λI)u = Sy, which is symmetric and allows zero
// weights. By Woodbury's identity the preconditioner (SFFᵀS + μI)⁻¹ is, up to a factor,
// I − SF(μI + FᵀWF)⁻¹FᵀS, where μ is λ plus what the sketch leaves on the diagonal.
#include "solve/pcg.h"

#include "base/memory.h"
#include "base/message.h"
#include "numeric/array.h"
#include "numeric/thin.h"

#include <omp.h>

enum { VECTORS = 12 };                    // of n numbers, for each system
static const double SKETCH_BYTES = 1.1e9; // the most that one rank spends on F and the cores

typedef struct {
    const double *root; // of the weights
    double lambda;
    Matrix core;                   // the Cholesky factor of μI + FᵀWF
    double *b, *u, *r, *direction; // one allocation
    double norm, rz;
} System;

typedef struct {
    const Points *points;
    const Sketch *sketch;
    size_t n, count, active_count;
    System *systems, **active; // the active ones have yet to converge
    Matrix roots, in, out;     // `in` and `out` have a column of work space for each system
} Solver;

// The largest r for which F's rows · r numbers and the cores' r² each fit in SKETCH_BYTES.
static double affordable_rank(double rows, double cores) {
    return (sqrt(rows * rows + 4 * cores * SKETCH_BYTES / sizeof(double)) - rows) / (2 * cores);
}

Sketch pcg_sketch(const Communicator *comm, const Points *points, double least_lambda,
                  size_t systems) {
    const size_t n = points->count, rows = n / comm_size(comm) + 1, cores = systems + 1;
    // A Matérn kernel's spectrum falls slowly, so there a larger sketch repays its cost.
    const double wanted = (kernel_has_matern(points->kernel) ? 14 : 7) * sqrt((double)n);
    const size_t rank = (size_t)fmax(
        1, fmin(fmin(wanted, (double)n), affordable_rank((double)rows, (double)cores)));
    memory_require(
        bytes_for(rows + cores * rank, rank) +
            bytes_for(n, 2 * points->dim + (VECTORS + (size_t)omp_get_max_threads()) * systems),
        "an exact fit", USE_CENTERS);
    if ((double)rank < wanted / 4 && rank < n)
        warn_with(CENTERS_ARE_QUICKER, "an exact fit on %zu rows may take hours", n);
    return sketch_new(comm, points, rank, least_lambda);
}

// Factors the cores of one problem's systems, which share FᵀWF.
static bool factor_cores(const Solver *solver, const double *weight, System *systems,
                         size_t count) {
    const Sketch *sketch = solver->sketch;
    const size_t rank = sketch->f.columns;
    const Matrix gram = matrix_new(rank, rank);
    add_weighted_gram(transpose(sketch->f), weight + sketch->span.first, gram);
    comm_allreduce(sketch->comm, gram.at, rank * rank);
    const double unexplained = sketch->unexplained * sum(weight, solver->n) / (double)solver->n;
    bool is_factored = true;
    for (size_t s = 0; s < count; s++)
        systems[s].core = matrix_view(COPY(double, gram.at, rank *rank), rank, rank);
#pragma omp parallel for reduction(&& : is_factored) if (count > 1)
    for (size_t s = 0; s < count; s++) {
        for (size_t i = 0; i < rank; i++)
            *entry(systems[s].core, i, i) += systems[s].lambda + unexplained;
        is_factored = cholesky(systems[s].core) && is_factored;
    }
    matrix_free(gram);
    return is_factored;
}

static bool set_up(Solver *solver, RidgeSystems given) {
    const size_t n = solver->n, lambdas = given.lambda_count;
    for (size_t s = 0; s < solver->count; s++) {
        double *root = entry(solver->roots, 0, s / lambdas), *b = NEW(double, 4 * n);
        for (size_t i = 0; i < n; i++) {
            root[i] = sqrt(*entry(given.weight, i, s / lambdas));
            b[i] = b[2 * n + i] = root[i] * *entry(given.y, i, s / lambdas);
        }
        solver->systems[s] = (System){.root = root,
                                      .lambda = given.lambda[s % lambdas],
                                      .b = b,
                                      .u = b + n,
                                      .r = b + 2 * n,
                                      .direction = b + 3 * n,
                                      .norm = sqrt(dot(b, b, n))};
    }
    bool is_ready = true;
    for (size_t j = 0; j < given.y.columns; j++)
        is_ready &=
            factor_cores(solver, entry(given.weight, 0, j), solver->systems + j * lambdas, lambdas);
    return is_ready;
}

static void scale_into(const System *system, const double *v, size_t n, double *out) {
#pragma omp simd
    for (size_t i = 0; i < n; i++)
        out[i] = system->root[i] * v[i];
}

// out = AV, without the copy of A that BLAS makes for several columns.
static void times_columns(Matrix a, Matrix v, Matrix out) {
    if (v.columns == 1) {
        multiply(1, a, v, 0, out);
        return;
    }
    const Matrix rows = thin_copy(transpose(v)), product = thin_uncleared(out.columns, out.rows);
    thin_multiply(rows, transpose(a), product);
    matrix_copy(transpose(product), out);
    matrix_free(rows);
    matrix_free(product);
}

// Leaves in `out` what the preconditioner takes off each r, before the scaling by S.
static void precondition(const Solver *solver) {
    const Sketch *sketch = solver->sketch;
    const size_t n = solver->n, count = solver->active_count, rank = sketch->f.columns;
    for (size_t k = 0; k < count; k++)
        scale_into(solver->active[k], solver->active[k]->r, n, entry(solver->in, 0, k));
    const Matrix t = matrix_new(rank, count);
    times_columns(transpose(sketch->f),
                  submatrix(solver->in, sketch->span.first, 0, sketch->span.count, count), t);
    comm_allreduce(sketch->comm, t.at, rank * count);
#pragma omp parallel for if (count > 1)
    for (size_t k = 0; k < count; k++)
        cholesky_solve(solver->active[k]->core, submatrix(t, 0, k, rank, 1));
    matrix_clear(submatrix(solver->out, 0, 0, n, count));
    times_columns(sketch->f, t,
                  submatrix(solver->out, sketch->span.first, 0, sketch->span.count, count));
    comm_allreduce(sketch->comm, solver->out.at, n * count);
    matrix_free(t);
}

// out = KV, with the tiles shared among the ranks.
static void times_kernel(const Solver *solver, Matrix v, Matrix out) {
    const Communicator *comm = solver->sketch->comm;
    kernel_gram_product(solver->points, v, comm_rank(comm), comm_size(comm), out);
    comm_allreduce(comm, out.at, out.rows * out.columns);
}

// The next conjugate direction, from z, the preconditioner times r, which overwrites `correction`.
static void update_direction(System *s, size_t n, double *correction) {
    double *z = correction;
#pragma omp simd
    for (size_t i = 0; i < n; i++)
        z[i] = s->r[i] - s->root[i] * correction[i];
    const double rz = dot(s->r, z, n), beta = s->rz != 0 ? rz / s->rz : 0;
#pragma omp simd
    for (size_t i = 0; i < n; i++)
        s->direction[i] = z[i] + beta * s->direction[i];
    s->rz = rz;
}

// Steps along the direction, given KS times it.
static void advance(const System *s, size_t n, double *image) {
#pragma omp simd
    for (size_t i = 0; i < n; i++)
        image[i] = s->root[i] * image[i] + s->lambda * s->direction[i];
    const double step = s->rz / dot(s->direction, image, n);
    add_multiple(s->u, step, s->direction, n);
    add_multiple(s->r, -step, image, n);
}

static void iterate(const Solver *solver) {
    const size_t n = solver->n, count = solver->active_count;
    precondition(solver);
#pragma omp parallel for if (count > 1)
    for (size_t k = 0; k < count; k++) {
        System *s = solver->active[k];
        update_direction(s, n, entry(solver->out, 0, k));
        scale_into(s, s->direction, n, entry(solver->in, 0, k));
    }
    times_kernel(solver, submatrix(solver->in, 0, 0, n, count),
                 submatrix(solver->out, 0, 0, n, count));
#pragma omp parallel for if (count > 1)
    for (size_t k = 0; k < count; k++)
        advance(solver->active[k], n, entry(solver->out, 0, k));
}

// Lists the systems that are still above the tolerance, and returns the worst residual.
static double find_active(Solver *solver, double tolerance) {
    double worst = 0;
    solver->active_count = 0;
    for (size_t k = 0; k < solver->count; k++) {
        System *s = &solver->systems[k];
        const double residual = s->norm > 0 ? sqrt(dot(s->r, s->r, solver->n)) / s->norm : 0;
        worst = isnan(residual) ? INFINITY : fmax(worst, residual);
        if (residual > tolerance)
            solver->active[solver->active_count++] = s;
    }
    return worst;
}

// The running residual drifts from the true one, so the verdict rests on a fresh product.
static void finish(const Solver *solver, Matrix alpha, Matrix fitted) {
    for (size_t k = 0; k < solver->count; k++)
        scale_into(&solver->systems[k], solver->systems[k].u, solver->n, entry(alpha, 0, k));
    times_kernel(solver, alpha, fitted);
    for (size_t k = 0; k < solver->count; k++) {
        const System *s = &solver->systems[k];
        for (size_t i = 0; i < solver->n; i++)
            s->r[i] = s->b[i] - s->root[i] * *entry(fitted, i, k) - s->lambda * s->u[i];
    }
}

PcgOutcome pcg_solve(const Points *points, const Sketch *sketch, RidgeSystems systems,
                     PcgLimits limits, Matrix alpha, Matrix fitted) {
    const size_t n = points->count, count = alpha.columns;
    Solver solver = {.points = points,
                     .sketch = sketch,
                     .n = n,
                     .count = count,
                     .systems = NEW(System, count),
                     .active = NEW(System *, count),
                     .roots = matrix_new(n, systems.y.columns),
                     .in = alpha,
                     .out = fitted};
    PcgOutcome outcome = {.residual = INFINITY};
    if (set_up(&solver, systems)) {
        const double goal = limits.tolerance / 2; // leaves room for the drift
        for (; outcome.iterations < limits.most_iterations; outcome.iterations++) {
            const double worst = find_active(&solver, goal);
            if (solver.active_count == 0)
                break;
            progress("conjugate gradients", log(worst) / log(goal));
            iterate(&solver);
        }
        finish(&solver, alpha, fitted);
        outcome.residual = find_active(&solver, limits.tolerance);
    }
    outcome.converged = outcome.residual <= limits.tolerance;
    for (size_t k = 0; k < count; k++) {
        FREE(solver.systems[k].b);
        matrix_free(solver.systems[k].core);
    }
    FREE(solver.systems);
    FREE(solver.active);
    matrix_free(solver.roots);
    return outcome;
}
