#include "solve/nystrom_pcg.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "data/allreduce.h"
#include "numeric/array.h"

#include <string.h>

enum {
    SKETCH_ROWS_A_CENTER = 8, // which makes an iteration gain two thirds of a digit or more
    USUAL_PASSES = 14,
    MOST_PASSES = 40, // before the sums are taken after all
    STRIP = 8,        // rows whose kernel values stay in the cache between their two uses
    SHARES = 32,
    ROWS_AT_ONCE = 512,
};

// What a pass spends on a pair of a row and a centre, in the sums' operations: besides its
// features, and for each.
static const double PAIR_COST = 50, FEATURE_COST = 3.5;

bool nystrom_should_iterate(const Nystrom *nystrom, const Data *data,
                            const RidgeSettings *settings) {
    if (settings->solver != SOLVER_AUTO)
        return settings->solver == SOLVER_ITERATIVE;
    const double n = (double)global_count(data, data->n), m = (double)nystrom->m;
    return settings->lambda > 0 && kernel_is_named(&nystrom->kernel) &&
           USUAL_PASSES * (PAIR_COST + FEATURE_COST * (double)nystrom->p) * n +
                   SKETCH_ROWS_A_CENTER * m * m <
               n * m;
}

typedef struct {
    const Nystrom *nystrom;
    const Data *data;
    Points centers;
    double lambda, mean;
    // For the present pass.
    double *coefficients;
    bool has_target;
    Matrix sums; // a column for each share of the rows
} System;

static void sum_share(void *context, size_t share) {
    const System *s = context;
    const Data *data = s->data;
    const size_t m = s->nystrom->m, end = data->n * (share + 1) / SHARES;
    const Matrix buffer = matrix_uncleared(m, STRIP), sums = submatrix(s->sums, 0, share, m, 1);
    for (size_t first = data->n * share / SHARES; first < end; first += ROWS_AT_ONCE) {
        const size_t count = min_size(ROWS_AT_ONCE, end - first);
        double *x = data_run(data, first, count), error[STRIP];
        for (size_t i = 0; i < count; i += STRIP) {
            const Matrix k = submatrix(buffer, 0, 0, m, min_size(STRIP, count - i));
            kernel_matrix(&s->centers, x + i * data->p, k);
            multiply(1, transpose(k), vector_view(s->coefficients, m), 0,
                     vector_view(error, k.columns));
            for (size_t c = 0, row = first + i; c < k.columns; c++, row++)
                error[c] =
                    data->weight[row] * (error[c] - (s->has_target ? data->y[row] - s->mean : 0));
            multiply(1, k, vector_view(error, k.columns), 1, sums);
        }
        FREE(x);
    }
    matrix_free(buffer);
}

// out = (ΦᵀWΦ + λI)w, less ΦᵀW(y − mean) if it `has_target`.
static void pass_over_rows(System *s, const double *w, bool has_target, double *out) {
    const size_t m = s->nystrom->m;
    s->has_target = has_target;
    solve_left(transpose(s->nystrom->factor),
               vector_view(memcpy(s->coefficients, w, m * sizeof *w), m));
    matrix_clear(s->sums);
    parallel_for(sum_share, s, SHARES, true);
    memset(out, 0, m * sizeof *out);
    for (size_t share = 0; share < SHARES; share++)
        add_multiple(out, 1, entry(s->sums, 0, share), m);
    global_sums(s->data, out, m);
    solve_left(s->nystrom->factor, vector_view(out, m));
    add_multiple(out, s->lambda, w, m);
}

static double target_norm(const System *s) {
    double total = 0;
    for (size_t i = 0; i < s->data->n; i++)
        total += s->data->weight[i] * square(s->data->y[i] - s->mean);
    global_sums(s->data, &total, 1);
    return sqrt(total);
}

// Improves w. `factor` is the preconditioner's.
static RidgeSolve iterate(System *s, Matrix factor, double tolerance, size_t most, double *w) {
    const size_t m = factor.rows;
    const double norm = target_norm(s);
    double *gradient = NEW(double, 4 * m), *z = gradient + m, *direction = z + m,
           *image = direction + m;
    RidgeSolve solve = {.solver = SOLVER_ITERATIVE};
    pass_over_rows(s, w, true, gradient);
    for (double last_energy = INFINITY;; solve.iterations++) {
        cholesky_solve(factor, vector_view(memcpy(z, gradient, m * sizeof *z), m));
        const double energy = dot(gradient, z, m);
        solve.residual = norm > 0 ? sqrt(energy) / norm : 0;
        if (!(solve.residual > tolerance) || solve.iterations == most)
            break;
        progress("conjugate gradients", log(solve.residual) / log(tolerance));
        scale_by(direction, energy / last_energy, m);
        add_multiple(direction, -1, z, m);
        pass_over_rows(s, direction, false, image);
        const double length = energy / dot(direction, image, m);
        add_multiple(w, length, direction, m);
        add_multiple(gradient, length, image, m);
        last_energy = energy;
    }
    FREE(gradient);
    return solve;
}

Status nystrom_iterate(Nystrom *nystrom, const Data *data, const RidgeSettings *settings,
                       Ridge *ridge) {
    const size_t m = nystrom->m;
    const Stretch whole = progress_stretch();
    progress_part(whole, 0, 4);
    nystrom_accumulate(
        nystrom, data,
        max_size(global_count(data, data->n) / (SKETCH_ROWS_A_CENTER * max_size(m, 1)), 1));
    progress_narrow(whole, 0.25, 1);
    ridge->f = expansion_new(&nystrom->kernel, nystrom->centers, m, nystrom->p, 1);
    System s = {.nystrom = nystrom,
                .data = data,
                .lambda = settings->lambda,
                .mean = *ridge->f.bias = settings->no_center ? 0 : nystrom->offset};
    double *w = ridge->f.coefficients;
    const Status status = nystrom_weights(nystrom->sums, s.lambda, s.mean - nystrom->offset, w);
    if (status.failed)
        return status;
    s.centers = points_new(&nystrom->kernel, nystrom->centers, m, nystrom->p);
    s.coefficients = NEW(double, m);
    s.sums = matrix_new(m, SHARES);
    const size_t most = settings->solver == SOLVER_AUTO ? MOST_PASSES : SIZE_MAX;
    ridge->solve = iterate(&s, submatrix(nystrom->sums, 0, 0, m, m), settings->tolerance,
                           min_size(most, settings->most_iterations), w);
    solve_left(transpose(nystrom->factor), vector_view(w, m));
    matrix_free(s.sums);
    FREE(s.coefficients);
    points_free(&s.centers);
    return ridge->solve.residual <= settings->tolerance
               ? SUCCESS
               : not_converged(&ridge->solve, SOLVE_DIRECTLY);
}
