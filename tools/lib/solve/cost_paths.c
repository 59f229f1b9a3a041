// A row that a fold does not fit stays in its problem, with no weight. It then cannot move, and the
// solver keeps its residual up to date, which gives its score.
#include "solve/cost_paths.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "data/robust.h"
#include "numeric/array.h"
#include "solve/smo.h"

#include <float.h>
#include <stdatomic.h>

enum { ROWS_A_JOB = 64 };

static const double MOST_SLACK = 10;    // in tolerances, that rounding may force on a solution
static const double LEAST_SPREAD = 1e3; // of the scores, in their rounding errors

typedef struct {
    CostGrid grid;
    size_t *order; // of its costs, rising
    const Float32Points *points;
    const Data *data;
    const Folds *folds;
    float *gram;
    double offset; // taken off a regression target
    CostPaths *paths;
    atomic_bool has_failed;
} Solving;

double cost_paths_bytes(size_t rows) {
    return (double)rows * (double)float32_padded(rows) * sizeof(float);
}

// A score is read off a residual, whose rounding grows with the targets and with β.
static bool scores_stand_out(const Solving *s, const Dual *dual) {
    double *scores = NEW(double, dual->n), widest = 0;
    for (size_t i = 0; i < dual->n; i++) {
        scores[i] = s->data->y[i] - dual->residual[i];
        widest = fmax(widest, fabs(dual->residual[i]));
    }
    const double spread = weighted_sd(scores, NULL, dual->n);
    const double norm = sqrt(dot(dual->beta, dual->beta, dual->n));
    FREE(scores);
    return norm == 0 || spread >= LEAST_SPREAD * FLT_EPSILON * (widest + norm);
}

static bool solve_at(const Solving *s, Dual dual, double *bias) {
    const double tolerance = s->grid.settings->tolerance;
    if (!suits_single_precision(&dual))
        return false;
    Smo smo = {.gram = s->gram, .most_iterations = SIZE_MAX};
    smo_subtract_gram(&smo, &dual);
    const double guess = optimality_of(&dual).bias;
    const bool has_ended =
        smo_solve_float32(&smo, &dual, s->points, isfinite(guess) ? guess : 0, tolerance);
    const Optimality end = optimality_of(&dual);
    *bias = isnan(end.bias) ? 0 : end.bias;
    return has_ended && scores_stand_out(s, &dual) && !(gap_of(end) > MOST_SLACK * tolerance) &&
           float32_tolerance(tolerance, sqrt(dot(dual.beta, dual.beta, dual.n))) <=
               MOST_SLACK * tolerance;
}

static void solve_fold(void *context, size_t turn) {
    Solving *s = context;
    const size_t n = s->data->n, fold = first_held_out_fold(s->folds) + turn;
    Data fitted = *s->data;
    fitted.weight = NEW(double, n);
    size_t count = 0, *rows = fold_rows(s->folds, n, fold, false, &count);
    for (size_t k = 0; k < count; k++)
        fitted.weight[rows[k]] = s->data->weight[rows[k]];
    double *last = NEW(double, n);
    for (size_t step = 0; step < s->grid.count && !s->has_failed; step++) {
        const size_t cost = s->order[step], solution = fold * s->grid.count + cost;
        progress("cross-validating", (double)step / (double)s->grid.count);
        Dual dual = dual_new(&fitted, s->grid.costs[cost],
                             fitted.classes ? 0 : s->grid.settings->epsilon, s->offset);
        dual_start_at(&dual, last);
        double bias = 0;
        if (!solve_at(s, dual, &bias))
            s->has_failed = true;
        s->paths->bias[solution] = s->offset + bias;
        for (size_t i = 0; i < n; i++) {
            s->paths->beta[solution * n + i] = (float)(last[i] = dual.beta[i]);
            if (s->folds->of_row[i] == fold)
                s->paths->held_out[cost * n + i] = fitted.y[i] - dual.residual[i] + bias;
        }
        dual_free(&dual);
    }
    FREE(last);
    FREE(rows);
    FREE(fitted.weight);
}

static void fill_rows(void *context, size_t first, size_t end) {
    const Solving *s = context;
    size_t rows[ROWS_A_JOB];
    for (size_t i = first; i < end; i++)
        rows[i - first] = i;
    float32_fill(s->points, rows, end - first, s->gram + first * float32_padded(s->data->n));
}

bool cost_paths_solve(CostGrid grid, const Float32Points *points, const Data *data,
                      const Folds *folds, CostPaths *paths) {
    const size_t n = data->n, solutions = folds->count * grid.count;
    *paths = (CostPaths){.beta = NEW(float, solutions *n),
                         .bias = NEW(double, solutions),
                         .held_out = filled(grid.count * n, NAN)};
    Solving s = {.grid = grid,
                 .order = sort_order(grid.costs, grid.count),
                 .points = points,
                 .data = data,
                 .folds = folds,
                 .gram = allocate_uncleared(n * float32_padded(n), sizeof(float)),
                 .offset = data->classes ? 0 : robust_stats_of(data->y, n, 1).inliers.mean,
                 .paths = paths};
    parallel_ranges(fill_rows, &s, n, ROWS_A_JOB);
    run_jobs(solve_fold, &s, folds->count - first_held_out_fold(folds), true);
    FREE(s.gram);
    FREE(s.order);
    return !s.has_failed;
}

void cost_paths_free(CostPaths *paths) {
    FREE(paths->beta);
    FREE(paths->bias);
    FREE(paths->held_out);
}
