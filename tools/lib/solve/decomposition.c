#include "solve/decomposition.h"

#include "base/memory.h"
#include "base/message.h"
#include "numeric/bulk.h"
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
    Points points = points_new(kernel, x, count, part->p);
    if (part->n < dual->n)
        kernel_product(&points, vector_view(step, count), dual->x, matrix_view(change, 1, dual->n));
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

static double gap_of(Optimality s) {
    return s.best_gain - s.least_cost;
}

// Whether β is still optimal when the residuals are computed afresh from `y`.
static Status verify(Dual *dual, const Kernel *kernel, const double *y, double tolerance) {
    Points points = points_new(kernel, dual->x, dual->n, dual->p);
    kernel_product(&points, vector_view(dual->beta, dual->n), dual->x,
                   matrix_view(dual->residual, 1, dual->n));
    points_free(&points);
    for (size_t i = 0; i < dual->n; i++)
        dual->residual[i] = y[i] - dual->residual[i];
    const double gap = gap_of(optimality_of(dual));
    if (gap <= 10 * tolerance)
        return SUCCESS;
    return failure(ASK_LESS_OF_THE_DUAL, "rounding leaves the solution %.3g from optimal", gap);
}

static Status run_rounds(Dual *dual, Smo *smo, double tolerance) {
    Random *random = random_new(0);
    size_t *rows = NEW(size_t, dual->n);
    Status status = SUCCESS;
    Optimality s = optimality_of(dual);
    const double first_gap = gap_of(s);
    for (; gap_of(s) > tolerance && !status.failed; s = optimality_of(dual)) {
        progress("solving the dual", log(first_gap / gap_of(s)) / log(first_gap / tolerance));
        Dual part = dual_subset(dual, rows, choose_rows(dual, &s, random, rows));
        status =
            smo_solve(smo, &part, fmax(tolerance, part.n < dual->n ? ROUND_GOAL * gap_of(s) : 0));
        adopt(dual, &part, rows, smo->kernel);
        dual_free(&part);
    }
    random_free(random);
    free(rows);
    return status;
}

Status machine_solve(const MachineSettings *settings, const Kernel *kernel, const Data *data,
                     double *beta, Machine *machine) {
    const size_t n = data->n;
    // As Σβ = 0, an offset of the target only moves the bias. Without it the residuals keep their
    // digits.
    const double offset = data->classes ? 0 : bulk_of(data->y, n, 1).near.mean;
    Dual dual = dual_new(data, settings->cost, data->classes ? 0 : settings->epsilon, offset);
    double *y = COPY(double, dual.residual, n);
    Smo smo = {.kernel = kernel,
               .cache_bytes = fmin(settings->cache_megabytes * 1e6,
                                   n > 1000 ? memory_available() / 2 : INFINITY),
               .most_iterations = max_size(10000000, 500 * n)};
    Status status = run_rounds(&dual, &smo, settings->tolerance);
    *machine = (Machine){.bias = offset + optimality_of(&dual).bias, .iterations = smo.iterations};
    if (!status.failed && residual_drift(&dual, kernel) > settings->tolerance)
        status = verify(&dual, kernel, y, settings->tolerance);
    for (size_t i = 0; i < n; i++) {
        beta[i] = dual.beta[i];
        machine->objective +=
            dual.epsilon * fabs(beta[i]) - beta[i] * (y[i] + dual.residual[i]) / 2;
    }
    smo_free(&smo);
    dual_free(&dual);
    free(y);
    return status;
}
