// The criterion's covariance is σ²(K + I), so K's amplitude is the variance over the noise.
#include "base/memory.h"
#include "gp/likelihood.h"

#include "numeric/array.h"

#include <string.h>

static double center(const Data *data) {
    return moments(data->y, data->n, 1).mean;
}

static bool infer(const Likelihood *likelihood, Block *block, double dispersion, bool wants_slope) {
    (void)likelihood;
    (void)dispersion;
    const size_t n = block->data.n;
    const Matrix a = block->slope;
    if (!factor_scaled(a, NULL, 1, a))
        return false;
    memcpy(block->alpha, block->data.y, n * sizeof *block->alpha);
    cholesky_solve(a, vector_view(block->alpha, n));
    block->quadratic = dot(block->data.y, block->alpha, n);
    block->rest = -cholesky_log_determinant(a) / 2;
    if (wants_slope) {
        cholesky_invert(a);
        for (size_t j = 0; j < n; j++)
            scale_by(entry(a, j, j), -0.5, n - j);
    }
    return true;
}

static Evidence combine(double rows, Sums sums, double scale) {
    const double best = sums.quadratic / rows;
    scale = scale > 0 ? scale : best;
    const double value = sums.rest - rows * (log(2 * M_PI * scale) + best / scale) / 2;
    return (Evidence){.log_likelihood = scale > 0 ? value : -INFINITY,
                      .scale = scale,
                      .by_scale = rows * (best / scale - 1) / 2};
}

static double baseline(const Data *data, double dispersion) {
    (void)dispersion;
    return combine((double)data->n, (Sums){.quadratic = dot(data->y, data->y, data->n)}, 0)
        .log_likelihood;
}

// Of the standardised target.
static double exact_evidence(const Prior *prior, const Data *data, const Ridge *ridge) {
    double quadratic = 0;
    for (size_t i = 0; i < data->n; i++)
        quadratic +=
            (data->y[i] - *ridge->f.bias) / prior->unit * (ridge->f.coefficients[i] / prior->unit);
    return -(quadratic / prior->variance + cholesky_log_determinant(ridge->factor) +
             (double)data->n * log(2 * M_PI * prior->variance)) /
           2;
}

static Status ridge_fit_with_groups(const RidgeSettings *settings, const Kernel *kernel,
                                    const Data *data, double group_variance, Ridge *ridge) {
    Kernel whole = kernel_with_groups(kernel, data->p, group_variance);
    const Data wider = {.n = data->n,
                        .p = data->p + 1,
                        .x = rows_with_groups(data),
                        .y = data->y,
                        .weight = data->weight};
    const Status status = ridge_fit(settings, &whole, &wider, ridge);
    FREE(wider.x);
    kernel_free(&whole);
    return status;
}

// The posterior mean is kernel ridge with λ = noise/variance, in whatever units the target has.
static Status condition(const Likelihood *likelihood, const Prior *prior, const Data *data,
                        const RidgeSettings *solver, Posterior *posterior, double *evidence) {
    (void)likelihood;
    RidgeSettings settings = *solver;
    settings.lambda = prior->noise / prior->variance;
    const double group_variance = prior->nuisance.of[GROUP_VARIANCE] / prior->variance;
    Ridge ridge;
    const Status status = group_variance > 0 ? ridge_fit_with_groups(&settings, &prior->kernel,
                                                                     data, group_variance, &ridge)
                                             : ridge_fit(&settings, &prior->kernel, data, &ridge);
    *posterior = posterior_new(&prior->kernel, data, group_variance);
    posterior->solve = ridge.solve;
    posterior->diagonal = settings.lambda + ridge.solve.jitter;
    posterior->factor = ridge.factor;
    if (!status.failed) {
        memcpy(posterior->mean.coefficients, ridge.f.coefficients, data->n * sizeof(double));
        *posterior->mean.bias = *ridge.f.bias;
    }
    if (!status.failed && ridge.factor.at)
        *evidence = exact_evidence(prior, data, &ridge);
    expansion_free(&ridge.f);
    return status;
}

static Observation observe(const Prior *prior, double mean, double variance) {
    return (Observation){
        mean, prior->unit * sqrt(variance + prior->noise + prior->nuisance.of[GROUP_VARIANCE])};
}

const Likelihood GAUSSIAN = {.evidence_name = "exact",
                             .has_noise = true,
                             .most_amplitude = 1e9,
                             .center = center,
                             .infer = infer,
                             .combine = combine,
                             .baseline = baseline,
                             .condition = condition,
                             .observe = observe};
