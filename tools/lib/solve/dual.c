// Decomposition with large working sets (Joachims 1999). Each round hands some variables to SMO,
// then brings the other residuals up to date with one kernel product, which runs on every thread
// and stores nothing.
#include "solve/dual.h"

#include "base/memory.h"
#include "base/message.h"
#include "numeric/array.h"
#include "numeric/random.h"
#include "solve/smo.h"

#include <float.h>
#include <gsl/gsl_statistics_double.h>

enum { NEWCOMERS = 1024 }; // in a working set, beside the free variables

static const double ROUND_GOAL = 0.04; // the share of the gap that a round leaves in its set

typedef struct {
    double best_gain, least_cost;
    size_t best_to_raise, best_to_lower;
    size_t free_count;
    double bias; // the mean over the free variables, or else the middle of the gap
} Survey;

static Survey survey(const Dual *dual, double epsilon) {
    Survey s = {.best_gain = -INFINITY, .least_cost = INFINITY};
    for (size_t i = 0; i < dual->n; i++) {
        const double gain = dual->residual[i] + gain_offset(dual, i, epsilon);
        const double cost = dual->residual[i] + cost_offset(dual, i, epsilon);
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
static size_t choose_rows(const Dual *dual, const Survey *s, double epsilon, Random *random,
                          size_t *rows) {
    const size_t n = dual->n, size = s->free_count + max_size(NEWCOMERS, s->free_count / 2);
    double *priority = NEW(double, n);
    for (size_t i = 0; i < n; i++) {
        const double gain = dual->residual[i] + gain_offset(dual, i, epsilon);
        const double cost = dual->residual[i] + cost_offset(dual, i, epsilon);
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

static Dual restrict_to(const Dual *dual, const size_t *rows, size_t count) {
    return (Dual){.n = count,
                  .p = dual->p,
                  .x = gather(dual->x, dual->p, rows, count),
                  .lower = gather(dual->lower, 1, rows, count),
                  .upper = gather(dual->upper, 1, rows, count),
                  .beta = gather(dual->beta, 1, rows, count),
                  .residual = gather(dual->residual, 1, rows, count)};
}

// Takes β and the residuals from the solved part, and corrects the residuals outside it.
static void adopt(Dual *dual, const Dual *part, const size_t *rows, const Kernel *kernel) {
    size_t *moved = NEW(size_t, part->n), count = 0;
    double *step = NEW(double, part->n), *change = NEW(double, dual->n);
    for (size_t k = 0; k < part->n; k++)
        if (part->beta[k] != dual->beta[rows[k]]) {
            moved[count] = k;
            step[count++] = part->beta[k] - dual->beta[rows[k]];
        }
    double *x = gather(part->x, part->p, moved, count);
    Points points = points_new(x, count, part->p);
    if (part->n < dual->n)
        kernel_product(kernel, &points, vector_view(step, count), dual->x,
                       matrix_view(change, 1, dual->n));
    for (size_t i = 0; i < dual->n; i++)
        dual->residual[i] -= change[i];
    for (size_t k = 0; k < part->n; k++) {
        dual->beta[rows[k]] = part->beta[k];
        dual->residual[rows[k]] = part->residual[k];
    }
    points_free(&points);
    free(x);
    free(moved);
    free(step);
    free(change);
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

// Fails unless β is still optimal when the residuals are computed afresh from `y`.
static void verify(Dual *dual, const DualSolver *solver, const double *y) {
    Points points = points_new(dual->x, dual->n, dual->p);
    kernel_product(&solver->kernel, &points, vector_view(dual->beta, dual->n), dual->x,
                   matrix_view(dual->residual, 1, dual->n));
    points_free(&points);
    for (size_t i = 0; i < dual->n; i++)
        dual->residual[i] = y[i] - dual->residual[i];
    const Survey s = survey(dual, solver->epsilon);
    if (!(s.best_gain - s.least_cost <= 10 * solver->tolerance))
        fail("rounding leaves the solution %.3g from optimal; run standardize first, lower --cost, "
             "or raise --tolerance",
             s.best_gain - s.least_cost);
}

double dual_solve(Dual *dual, DualSolver *solver) {
    Random *random = random_new(0);
    size_t *rows = NEW(size_t, dual->n);
    double *y = COPY(double, dual->residual, dual->n);
    Survey s = survey(dual, solver->epsilon);
    const double first_gap = s.best_gain - s.least_cost;
    for (; s.best_gain - s.least_cost > solver->tolerance; s = survey(dual, solver->epsilon)) {
        const double gap = s.best_gain - s.least_cost;
        progress("solving the dual", log(first_gap / gap) / log(first_gap / solver->tolerance));
        Dual part = restrict_to(dual, rows, choose_rows(dual, &s, solver->epsilon, random, rows));
        smo_solve(&part, solver, fmax(solver->tolerance, part.n < dual->n ? ROUND_GOAL * gap : 0));
        adopt(dual, &part, rows, &solver->kernel);
        dual_free(&part);
    }
    if (residual_drift(dual, &solver->kernel) > solver->tolerance)
        verify(dual, solver, y);
    random_free(random);
    free(y);
    free(rows);
    free(solver->cache);
    return s.bias;
}

void dual_free(Dual *dual) {
    free(dual->x);
    free(dual->lower);
    free(dual->upper);
    free(dual->beta);
    free(dual->residual);
}
