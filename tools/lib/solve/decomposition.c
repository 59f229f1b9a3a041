#include "solve/decomposition.h"

#include "base/memory.h"
#include "base/message.h"
#include "numeric/bulk.h"
#include "numeric/random.h"
#include "solve/smo.h"

#include <float.h>
#include <gsl/gsl_statistics_double.h>
#include <omp.h>
#include <string.h>

enum { NEWCOMERS = 1024 }; // in a working set, beside the free variables

static const double ROUND_GOAL = 0.04; // the share of the gap that a round leaves in its set
static const double ROUGH_MARGIN = 0.8, ROUGH_REACH = 1e-5; // of the goal, and at most of the gap
static const double LARGEST_ROUGH = 1e24; // sum of squares that single precision has room for
enum { LARGEST_UNCHECKED = 2000 };        // rows whose cache is too small to ask about memory for

typedef struct {
    double best_gain, least_cost;
    size_t best_to_raise, best_to_lower;
    size_t free_count;
    double bias; // the mean over the free variables, or else the middle of the gap
} Optimality;

static Optimality optimality_of(const Dual *dual) {
    Optimality s = {.best_gain = -INFINITY, .least_cost = INFINITY};
    for (size_t i = 0; i < dual->n; i++) {
        const double gain = dual->residual[i] + gain_offset(dual, i);
        const double cost = dual->residual[i] + cost_offset(dual, i);
        if (gain > s.best_gain) {
            s.best_gain = gain;
            s.best_to_raise = i;
        }
        if (cost < s.least_cost) {
            s.least_cost = cost;
            s.best_to_lower = i;
        }
        s.free_count += gain == cost;
        s.bias += gain == cost ? gain : 0;
    }
    s.bias = s.free_count ? s.bias / (double)s.free_count : (s.best_gain + s.least_cost) / 2;
    return s;
}

// The free variables and the worst pair; then violators at random; then those nearest to violating.
// The worst violators are a poor choice: they lie together, and moving a few settles them all.
static size_t choose_rows(const Dual *dual, const Optimality *s, Random *random, size_t *rows) {
    const size_t n = dual->n, size = s->free_count + max_size(NEWCOMERS, s->free_count / 2);
    double *priority = NEW(double, n);
    for (size_t i = 0; i < n; i++) {
        const double gain = dual->residual[i] + gain_offset(dual, i);
        const double cost = dual->residual[i] + cost_offset(dual, i);
        const double violation = gain - s->bias > s->bias - cost ? gain - s->bias : s->bias - cost;
        priority[i] = gain == cost ? INFINITY : violation > 0 ? random_uniform(random) : violation;
    }
    priority[s->best_to_raise] = priority[s->best_to_lower] = INFINITY;
    double *copy = COPY(double, priority, n);
    const double threshold = size < n ? gsl_stats_select(copy, 1, n, n - size) : -INFINITY;
    size_t count = 0;
    for (size_t i = 0; i < n; i++)
        if (priority[i] >= threshold)
            rows[count++] = i;
    free(copy);
    free(priority);
    return count;
}

// How a round is done. The search starts at the first that the kernel allows, and ends at the
// second unless that stalls.
typedef enum { ALL_ROUGH, ROUGH_STEPS, ALL_EXACT } Precision;

typedef struct {
    Dual dual;
    const double *y; // the residuals at β = 0
    Smo smo;
    RoughPoints rough;
    Random *random;
} Solver;

// Takes K times the steps of the listed variables off every residual.
static void correct_residuals(Solver *solver, const size_t *rows, const double *step, size_t count,
                              bool is_rough) {
    Dual *dual = &solver->dual;
    double *change = NEW(double, dual->n);
    if (is_rough) {
        RoughPoints centers = rough_subset(&solver->rough, rows, count);
        rough_product(&centers, step, &solver->rough, change);
        rough_points_free(&centers);
    } else {
        double *x = gather(dual->x, dual->p, rows, count);
        Points points = points_new(solver->smo.kernel, x, count, dual->p);
        kernel_product(&points, vector_view(step, count), dual->x, matrix_view(change, 1, dual->n));
        points_free(&points);
        free(x);
    }
    add_multiple(dual->residual, -1, change, dual->n);
    free(change);
}

// Takes β from the solved part, and its residuals too where they are as good as a product's.
static void adopt(Solver *solver, const Dual *part, const size_t *rows, Precision precision) {
    Dual *dual = &solver->dual;
    size_t *moved = NEW(size_t, part->n), count = 0;
    double *step = NEW(double, part->n);
    for (size_t k = 0; k < part->n; k++) {
        moved[count] = rows[k];
        step[count] = part->beta[k] - dual->beta[rows[k]];
        count += step[count] != 0;
        dual->beta[rows[k]] = part->beta[k];
    }
    if (part->n < dual->n || precision == ROUGH_STEPS)
        correct_residuals(solver, moved, step, count, precision == ALL_ROUGH);
    for (size_t k = 0; precision != ROUGH_STEPS && k < part->n; k++)
        dual->residual[rows[k]] = part->residual[k];
    free(moved);
    free(step);
}

static void recompute_residuals(Solver *solver) {
    Dual *dual = &solver->dual;
    size_t *rows = NEW(size_t, dual->n), count = 0;
    for (size_t i = 0; i < dual->n; i++) {
        dual->residual[i] = solver->y[i];
        rows[count] = i;
        count += dual->beta[i] != 0;
    }
    double *beta = gather(dual->beta, 1, rows, count);
    correct_residuals(solver, rows, beta, count, false);
    free(beta);
    free(rows);
}

// How far rounding may have carried the residuals, which are only ever updated.
static double residual_drift(const Dual *dual, const Kernel *kernel) {
    double *diagonal = kernel_diagonal(kernel, dual->x, dual->n, dual->p), terms = 0;
    for (size_t i = 0; i < dual->n; i++)
        terms += fabs(dual->beta[i]) * sqrt(diagonal[i]);
    const double largest = sqrt(diagonal[argmax(diagonal, dual->n)]);
    free(diagonal);
    return 100 * DBL_EPSILON * terms * largest;
}

static double gap_of(Optimality s) {
    return s.best_gain - s.least_cost;
}

// Whether β is still optimal when the residuals are computed afresh.
static Status verify(Solver *solver, double tolerance) {
    recompute_residuals(solver);
    const double gap = gap_of(optimality_of(&solver->dual));
    if (gap <= 10 * tolerance)
        return SUCCESS;
    return failure(ASK_LESS_OF_THE_DUAL, "rounding leaves the solution %.3g from optimal", gap);
}

static Status run_round(Solver *solver, const Optimality *s, Precision precision,
                        double tolerance) {
    size_t *rows = NEW(size_t, solver->dual.n);
    Dual part =
        dual_subset(&solver->dual, rows, choose_rows(&solver->dual, s, solver->random, rows));
    const double goal = fmax(tolerance, part.n < solver->dual.n ? ROUND_GOAL * gap_of(*s) : 0);
    Status status = SUCCESS;
    if (precision == ALL_EXACT) {
        status = smo_solve(&solver->smo, &part, goal);
    } else {
        RoughPoints points = rough_subset(&solver->rough, rows, part.n);
        smo_solve_roughly(&solver->smo, &part, &points, s->bias,
                          fmax(ROUGH_MARGIN * goal, ROUGH_REACH * gap_of(*s)));
        rough_points_free(&points);
    }
    adopt(solver, &part, rows, precision);
    dual_free(&part);
    free(rows);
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

// Rough rounds also end once one gains nothing, which is rounding at work.
static Status run_rounds(Solver *solver, Precision precision, double tolerance) {
    Status status = SUCCESS;
    Optimality s = optimality_of(&solver->dual);
    const double first_gap = gap_of(s);
    for (bool gains = true; gains && gap_of(s) > tolerance && !status.failed;
         s = optimality_of(&solver->dual)) {
        if (precision != ROUGH_STEPS)
            progress("solving the dual", log(first_gap / gap_of(s)) / log(first_gap / tolerance));
        const double before = objective_of(solver);
        status = run_round(solver, &s, precision, tolerance);
        gains = precision == ALL_EXACT || objective_of(solver) < before;
    }
    return status;
}

// Whatever the rough rounds do, the residuals that end the search are exact.
static Status solve(Solver *solver, double tolerance) {
    if (solver->rough.count > 0) {
        run_rounds(solver, ALL_ROUGH, tolerance);
        recompute_residuals(solver);
        run_rounds(solver, ROUGH_STEPS, tolerance);
    }
    const Status status = run_rounds(solver, ALL_EXACT, tolerance);
    if (status.failed || residual_drift(&solver->dual, solver->smo.kernel) <= tolerance)
        return status;
    return verify(solver, tolerance);
}

Status machine_solve(const MachineSettings *settings, const Kernel *kernel, const Data *data,
                     double *beta, Machine *machine) {
    const size_t n = data->n;
    // As Σβ = 0, an offset of the target only moves the bias. Without it the residuals keep their
    // digits.
    const double offset = data->classes ? 0 : bulk_of(data->y, n, 1).near.mean;
    const Dual dual = dual_new(data, settings->cost, data->classes ? 0 : settings->epsilon, offset);
    double *y = COPY(double, dual.residual, n);
    const double cache_bytes = fmin(settings->cache_megabytes * 1e6,
                                    n > LARGEST_UNCHECKED ? memory_available() / 2 : INFINITY);
    Solver solver = {dual,
                     y,
                     {kernel,
                      {.most_bytes = cache_bytes / omp_get_num_threads()},
                      .most_iterations = max_size(10000000, 500 * n)},
                     rough_points_new(kernel, data->x, n, data->p),
                     random_new(0)};
    if (!(dot(y, y, n) + dot(dual.upper, dual.upper, n) + dot(dual.lower, dual.lower, n) <
          LARGEST_ROUGH))
        rough_points_free(&solver.rough);
    const Status status = solve(&solver, settings->tolerance);
    *machine =
        (Machine){offset + optimality_of(&dual).bias, objective_of(&solver), solver.smo.iterations};
    memcpy(beta, dual.beta, n * sizeof *beta);
    cache_free(&solver.smo.cache);
    rough_points_free(&solver.rough);
    random_free(solver.random);
    dual_free(&solver.dual);
    free(y);
    return status;
}
