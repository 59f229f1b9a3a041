#include "suggest/improvement.h"

#include "base/memory.h"
#include "numeric/array.h"

#include <string.h>

static const double JITTER = 1e-9; // of the prior variance: all the noise that a truth has

// That is φ(z) + zΦ(z). Far below 0 its terms cancel, and their series is taken instead.
double log_normal_improvement(double z) {
    const double log_density = -(square(z) + log(2 * M_PI)) / 2;
    if (z > -25)
        return log(exp(log_density) + z * erfc(-z * M_SQRT1_2) / 2);
    const double u = 1 / square(z);
    return log_density + log(u * (1 - 3 * u * (1 - 5 * u * (1 - 7 * u))));
}

// A column for each of some rows. The second half of the draws mirrors the first.
static Matrix mirrored_normals(Random *random, size_t draws, size_t rows) {
    const Matrix z = matrix_new(draws, rows);
    for (size_t i = 0; i < rows; i++)
        for (size_t s = 0; s < draws / 2; s++)
            *entry(z, s + draws / 2, i) = -(*entry(z, s, i) = random_normal(random));
    return z;
}

static void condition(Draws *draws) {
    exact_free(&draws->posterior);
    draws->posterior = (Exact){0};
    require_success(exact_fit(&draws->truths, &draws->posterior, NEED_VARIANCES));
}

// By Matheron's rule: a draw from the prior, plus the posterior mean of what that leaves
// unexplained.
static double *draw_truths(const TrainingSet *runs, const TrainingSet *truths, Random *random) {
    const size_t n = runs->n, count = truths->outputs;
    memory_require(2 * exact_bytes(n), "the GP", USE_FEWER_ROWS);
    const Matrix factor = matrix_new(n, n), z = mirrored_normals(random, count, n),
                 prior = matrix_new(n, count), left = mirrored_normals(random, count, n);
    target_covariance(truths, factor);
    if (!cholesky(factor))
        fail("the kernel matrix is singular");
    matrix_copy(transpose(z), prior);
    multiply_triangular(factor, prior);
    matrix_free(factor);
    for (size_t i = 0; i < n; i++)
        for (size_t s = 0; s < count; s++)
            *entry(left, s, i) =
                runs->y[i] - *entry(prior, i, s) + sqrt(runs->noise) * *entry(left, s, i);
    TrainingSet unexplained = *runs;
    unexplained.y = left.at;
    unexplained.outputs = count;
    Exact exact = {0};
    require_success(exact_fit(&unexplained, &exact, NEED_MEANS));
    double *drawn = exact_predict(&unexplained, &exact, runs->x, n, NEED_MEANS).mean;
    for (size_t k = 0; k < n * count; k++)
        drawn[k] += *entry(prior, k / count, k % count);
    exact_free(&exact);
    matrix_free(z);
    matrix_free(prior);
    matrix_free(left);
    return drawn;
}

static void raise_best(const Draws *draws, size_t row) {
    const size_t count = draws->truths.outputs;
    for (size_t s = 0; s < count; s++)
        draws->best[s] = fmax(draws->best[s], draws->truths.y[row * count + s]);
}

Draws draws_new(const Surrogate *surrogate, const bool *may_lead, size_t count, Random *random) {
    const TrainingSet *runs = &surrogate->train;
    Draws draws = {.surrogate = surrogate,
                   .truths = {.kernel = kernel_copy(&runs->kernel),
                              .n = runs->n,
                              .p = runs->p,
                              .outputs = count,
                              .x = COPY(double, runs->x, runs->n * runs->p),
                              .noise = JITTER * sum(runs->kernel.parameters, 2),
                              .weight = filled(runs->n, 1)},
                   .best = filled(count, -INFINITY),
                   .random = random};
    draws.truths.y = draw_truths(runs, &draws.truths, random);
    for (size_t i = 0; i < runs->n; i++)
        if (!may_lead || may_lead[i])
            raise_best(&draws, i);
    condition(&draws);
    return draws;
}

void draws_add_pending(Draws *draws, const double *points, size_t count) {
    TrainingSet *truths = &draws->truths;
    const Space *space = draws->surrogate->space;
    for (const double *point = points; point < points + count * space->count;
         point += space->count) {
        double *x = surrogate_inputs(space, point, 1);
        Predictive f = exact_predict(truths, &draws->posterior, x, 1, NEED_VARIANCES);
        const Matrix z = mirrored_normals(draws->random, truths->outputs, 1);
        add_multiple(f.mean, sqrt(*f.variance), z.at, truths->outputs);
        const size_t row = truths->n++;
        truths->x = RESIZE(double, truths->x, truths->n * truths->p);
        truths->y = RESIZE(double, truths->y, truths->n * truths->outputs);
        truths->weight = RESIZE(double, truths->weight, truths->n);
        memcpy(truths->x + row * truths->p, x, truths->p * sizeof *x);
        memcpy(truths->y + row * truths->outputs, f.mean, truths->outputs * sizeof *x);
        truths->weight[row] = 1;
        if (!factor_against(space, point))
            raise_best(draws, row);
        condition(draws);
        matrix_free(z);
        predictive_free(&f);
        FREE(x);
    }
}

void draws_free(Draws *draws) {
    training_set_free(&draws->truths);
    exact_free(&draws->posterior);
    FREE(draws->best);
}

double *log_improvements(const Draws *draws, const double *points, size_t count) {
    const size_t outputs = draws->truths.outputs;
    double *x = surrogate_inputs(draws->surrogate->space, points, count),
           *logs = NEW(double, count);
    Predictive f = exact_predict(&draws->truths, &draws->posterior, x, count, NEED_VARIANCES);
    for (size_t i = 0; i < count; i++) {
        const double sd = sqrt(f.variance[i] + draws->truths.noise);
        double *own = f.mean + i * outputs;
        for (size_t s = 0; s < outputs; s++)
            own[s] = log_normal_improvement((own[s] - draws->best[s]) / sd);
        logs[i] = log(sd / (double)outputs) + log_sum_exp(own, outputs);
    }
    predictive_free(&f);
    FREE(x);
    return logs;
}
