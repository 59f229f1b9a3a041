#include "solve/decomposition.h"

#include "base/memory.h"
#include "base/message.h"
#include "data/robust.h"
#include "solve/smo.h"
#include "solve/working_set.h"

#include <float.h>
#include <omp.h>
#include <string.h>

// The share of the KKT gap that a round leaves within its working set.
static const double ROUND_GOAL = 0.15, CROWDED_GOAL = 0.09;
// A round in float32 aims a little below that goal, but cannot go below this share of the gap.
static const double FLOAT32_MARGIN = 0.8, FLOAT32_REACH = 1e-5;
enum { LARGEST_UNCHECKED = 2000 }; // rows whose cache is sure to fit in memory

// The precision of a round: SMO and the kernel product both in float32, only SMO, or neither. The
// solver goes through them in this order, and seldom has work left for the last.
typedef enum { ALL_FLOAT32, FLOAT32_STEPS, ALL_DOUBLE } Precision;

typedef struct {
    const Kernel *kernel;
    const Data *data;
    Dual dual;
    double *y; // the residuals at β = 0
    double *diagonal;
    double *sums; // Kβ, if one exact product has given it since β last moved
    Smo smo;
    Float32Points points32;
    WorkingSet set;
    bool has_stalled; // in single precision
} Solver;

// Kv, at a cost in proportion to the entries of v that are not 0. In float32 the product is left at
// 0 in the `skipped` rows, which are in rising order.
static double *times_kernel(const Solver *solver, const double *v, bool in_float32,
                            const size_t *skipped, size_t skipped_count) {
    const Data *data = solver->data;
    size_t *support = NEW(size_t, data->n), count = 0;
    for (size_t i = 0; i < data->n; i++)
        if (v[i] != 0)
            support[count++] = i;
    double *values = gather(v, 1, support, count), *product = NEW(double, data->n);
    if (in_float32) {
        size_t *wanted = other_rows(skipped, skipped_count, data->n);
        Float32Points centers = float32_subset(&solver->points32, support, count);
        float32_product(&centers, values, &solver->points32, wanted, data->n - skipped_count,
                        product);
        float32_points_free(&centers);
        FREE(wanted);
    } else {
        double *x = data_rows(data, support, count);
        Points points = points_new(solver->kernel, x, count, data->p);
        kernel_product(&points, vector_view(values, count), data->x,
                       matrix_view(product, 1, data->n));
        points_free(&points);
        FREE(x);
    }
    FREE(values);
    FREE(support);
    return product;
}

static void forget_sums(Solver *solver) {
    FREE(solver->sums);
    solver->sums = NULL;
}

// Takes β from the solved subproblem, and its residuals too where they are as accurate as a kernel
// product. After many steps they have gathered more rounding than that.
static void adopt(Solver *solver, const Dual *part, const size_t *rows, Precision precision,
                  size_t steps) {
    const bool takes_residuals =
        precision == ALL_FLOAT32 || (precision == ALL_DOUBLE && steps <= part->n);
    Dual *dual = &solver->dual;
    double *step = NEW(double, dual->n);
    for (size_t k = 0; k < part->n; k++) {
        step[rows[k]] = part->beta[k] - dual->beta[rows[k]];
        dual->beta[rows[k]] = part->beta[k];
    }
    if (part->n < dual->n || !takes_residuals) {
        double *change = times_kernel(solver, step, precision == ALL_FLOAT32, rows, part->n);
        add_multiple(dual->residual, -1, change, dual->n);
        FREE(change);
    }
    for (size_t k = 0; takes_residuals && k < part->n; k++)
        dual->residual[rows[k]] = part->residual[k];
    forget_sums(solver);
    FREE(step);
}

static void recompute_residuals(Solver *solver, bool in_float32) {
    Dual *dual = &solver->dual;
    memcpy(dual->residual, solver->y, dual->n * sizeof(double));
    double *sums = times_kernel(solver, dual->beta, in_float32, NULL, 0);
    add_multiple(dual->residual, -1, sums, dual->n);
    forget_sums(solver);
    if (in_float32)
        FREE(sums);
    else
        solver->sums = sums;
}

// How far rounding may have carried the residuals, which are only ever updated.
static double residual_drift(const Dual *dual, const double *diagonal) {
    double terms = 0;
    for (size_t i = 0; i < dual->n; i++)
        terms += fabs(dual->beta[i]) * sqrt(diagonal[i]);
    return 100 * DBL_EPSILON * terms * sqrt(largest(diagonal, dual->n));
}

// Whether β is still optimal when the residuals are computed afresh.
static Status verify(Solver *solver, double tolerance) {
    recompute_residuals(solver, false);
    const double gap = gap_of(optimality_of(&solver->dual));
    if (gap <= 10 * tolerance)
        return SUCCESS;
    return failure(ASK_LESS_OF_THE_DUAL, "rounding leaves the solution %.3g from optimal", gap);
}

static Status run_round(Solver *solver, const Optimality *s, Precision precision,
                        double tolerance) {
    WorkingSet *set = &solver->set;
    working_set_choose(set, &solver->dual, s);
    Dual part = dual_subset(&solver->dual, set->rows, set->count);
    const double share = part.n == solver->dual.n ? 0 : set->is_crowded ? CROWDED_GOAL : ROUND_GOAL;
    const double goal = fmax(tolerance, share * gap_of(*s));
    const size_t iterations = solver->smo.iterations;
    Status status = SUCCESS;
    if (precision == ALL_DOUBLE) {
        double *x = data_rows(solver->data, set->rows, part.n);
        Points points = points_new(solver->kernel, x, part.n, solver->data->p);
        status = smo_solve(&solver->smo, &part, &points, goal);
        points_free(&points);
        FREE(x);
    } else {
        Float32Points points = float32_subset(&solver->points32, set->rows, part.n);
        const double reach = fmax(FLOAT32_REACH * gap_of(*s), FLOAT32_RESOLUTION * part.epsilon);
        solver->has_stalled = !smo_solve_float32(&solver->smo, &part, &points, s->bias,
                                                 fmax(FLOAT32_MARGIN * goal, reach));
        float32_points_free(&points);
    }
    const size_t steps = solver->smo.iterations - iterations;
    working_set_review(set, &solver->dual, &part, solver->diagonal, steps);
    adopt(solver, &part, set->rows, precision, steps);
    dual_free(&part);
    return status;
}

static double objective_of(const Solver *solver) {
    const Dual *dual = &solver->dual;
    double total = 0;
    for (size_t i = 0; i < dual->n; i++)
        total += dual->epsilon * fabs(dual->beta[i]) -
                 dual->beta[i] * (solver->y[i] + dual->residual[i]) / 2;
    return total;
}

static double tolerance_for(const Dual *dual, Precision precision, double tolerance) {
    const double norm = sqrt(dot(dual->beta, dual->beta, dual->n));
    return precision == ALL_FLOAT32 ? float32_tolerance(tolerance, norm) : tolerance;
}

// Rounds in float32 also end when one stalls or gains nothing, which shows that rounding has taken
// over.
static Status run_rounds(Solver *solver, Precision precision, double tolerance) {
    const Dual *dual = &solver->dual;
    Optimality s = optimality_of(dual);
    for (const double first_gap = gap_of(s);; s = optimality_of(dual)) {
        const double goal = tolerance_for(dual, precision, tolerance),
                     before = objective_of(solver);
        if (!(gap_of(s) > goal))
            return SUCCESS;
        stop_if_asked();
        if (precision != FLOAT32_STEPS)
            progress("solving the dual", log(first_gap / gap_of(s)) / log(first_gap / tolerance));
        const Status status = run_round(solver, &s, precision, goal);
        const bool gains = !solver->has_stalled && objective_of(solver) < before;
        if (status.failed || (precision != ALL_DOUBLE && !gains))
            return status;
    }
}

// The rounds in double precision get the full budget of steps, and they alone decide on
// convergence.
static Status solve(Solver *solver, double tolerance) {
    if (dot(solver->dual.beta, solver->dual.beta, solver->dual.n) > 0)
        recompute_residuals(solver, solver->points32.count > 0);
    if (solver->points32.count > 0) {
        run_rounds(solver, ALL_FLOAT32, tolerance);
        recompute_residuals(solver, false);
        if (!solver->has_stalled)
            run_rounds(solver, FLOAT32_STEPS, tolerance);
        solver->smo.most_iterations += solver->smo.iterations;
    }
    const Status status = run_rounds(solver, ALL_DOUBLE, tolerance);
    if (status.failed || residual_drift(&solver->dual, solver->diagonal) <= tolerance)
        return status;
    return verify(solver, tolerance);
}

// Solvers that run side by side share the cache. None needs more than its whole kernel matrix.
static double cache_bytes(const MachineSettings *settings, size_t n) {
    const double allowed = fmin(settings->cache_megabytes * 1e6,
                                n > LARGEST_UNCHECKED ? memory_available() / 2 : INFINITY);
    return fmin(allowed / omp_get_num_threads(), bytes_for(n, float32_padded(n)));
}

Status machine_solve(const MachineSettings *settings, const Kernel *kernel, const Data *data,
                     double *beta, Machine *machine) {
    const size_t n = data->n;
    // As Σβ = 0, an offset of the target only moves the bias. Without it the residuals keep their
    // digits.
    const double offset = data->classes ? 0 : robust_stats_of(data->y, n, 1).inliers.mean;
    const Dual dual = dual_new(data, settings->cost, data->classes ? 0 : settings->epsilon, offset);
    double *y = COPY(double, dual.residual, n);
    dual_start_at(&dual, beta);
    Solver solver = {.kernel = kernel,
                     .data = data,
                     .dual = dual,
                     .y = y,
                     .diagonal = kernel_diagonal(kernel, data->x, n, data->p),
                     .smo = {.cache = {.most_bytes = cache_bytes(settings, n)},
                             .most_iterations = max_size(10000000, 500 * n)},
                     .set = working_set_new(n)};
    if (suits_single_precision(&dual))
        solver.points32 = float32_points_new(kernel, data->x, n, data->p);
    const Status status = solve(&solver, settings->tolerance);
    *machine = (Machine){.bias = offset + optimality_of(&dual).bias,
                         .objective = objective_of(&solver),
                         .iterations = solver.smo.iterations,
                         .sums = solver.sums};
    memcpy(beta, dual.beta, n * sizeof *beta);
    cache_free(&solver.smo.cache);
    float32_points_free(&solver.points32);
    working_set_free(&solver.set);
    FREE(solver.diagonal);
    dual_free(&solver.dual);
    FREE(y);
    return status;
}
