// The likelihoods that go through the Laplace approximation: two classes, and counts.
#include "base/memory.h"
#include "gp/laplace.h"
#include "gp/likelihood.h"
#include "numeric/array.h"

#include <gsl/gsl_sf_gamma.h>

static bool infer(const Likelihood *likelihood, Block *block, const Points *points,
                  bool wants_slope) {
    Laplace fit = {.a = block->alpha, .root = NEW(double, points->count), .factor = block->slope};
    const Status status =
        laplace_fit(points, 1, (Responses){likelihood->respond, block->data.y, block->center},
                    wants_slope, &fit);
    block->rest = fit.log_likelihood;
    free(fit.root);
    return !status.failed;
}

static Evidence combine(double rows, Sums sums, double scale) {
    (void)rows;
    (void)scale;
    return (Evidence){sums.rest, 1, 0};
}

static Status condition(const Likelihood *likelihood, const Prior *prior, const Data *data,
                        const RidgeSettings *solver, Posterior *posterior, double *evidence) {
    (void)solver;
    const size_t n = data->n;
    *posterior = (Posterior){.mean = expansion_new(&prior->kernel, data->x, n, data->p, 1),
                             .root = NEW(double, n),
                             .diagonal = 1,
                             .factor = matrix_new(n, n)};
    const Responses responses = {likelihood->respond, data->y,
                                 *posterior->mean.bias = likelihood->center(data)};
    Laplace fit = {
        .a = posterior->mean.coefficients, .root = posterior->root, .factor = posterior->factor};
    Points points = points_new(&prior->kernel, data->x, n, data->p);
    const Status status = laplace_fit(&points, prior->variance, responses, false, &fit);
    points_free(&points);
    scale_by(posterior->mean.coefficients, prior->variance, n);
    *evidence = fit.log_likelihood;
    return status;
}

static Response respond_with_class(double y, double f) {
    return (Response){-softplus(-y * f), y * sigmoid(-y * f), sigmoid(f) * sigmoid(-f),
                      1 - 2 * sigmoid(f)};
}

static double even_odds(const Data *data) {
    (void)data;
    return 0;
}

static double baseline_of_classes(const double *y, size_t n) {
    const double rows = (double)n, share = (rows + sum(y, n)) / 2 / rows;
    return rows * (share * log(share) + (1 - share) * log(1 - share));
}

// The mean of the logistic function over a normal distribution, which is the chance that a normal
// variable exceeds a logistic one. The trapezoid rule runs over the narrower of the two, where the
// integrand is smooth and the error falls exponentially.
static Observation observe_class(const Prior *prior, double mean, double variance) {
    (void)prior;
    const double sd = sqrt(variance);
    const bool is_narrow = sd <= 1.5;
    const int steps = is_narrow ? 18 : 40;
    double total = 0, mass = 0;
    for (int i = -steps; i <= steps; i++) {
        const double t = i * (is_narrow ? 0.4 : 0.7);
        const double density = is_narrow ? exp(-t * t / 2) : sigmoid(t) * sigmoid(-t);
        total +=
            density * (is_narrow ? sigmoid(mean + sd * t) : erfc((t - mean) / (sd * M_SQRT2)) / 2);
        mass += density;
    }
    return (Observation){mean, total / mass};
}

const Likelihood LOGISTIC = {.evidence_name = "laplace",
                             .most_amplitude = 1e5,
                             .center = even_odds,
                             .respond = respond_with_class,
                             .infer = infer,
                             .combine = combine,
                             .baseline = baseline_of_classes,
                             .condition = condition,
                             .observe = observe_class};

static Response respond_with_count(double y, double f) {
    const double rate = exp(f);
    return (Response){y * f - rate - gsl_sf_lngamma(y + 1), y - rate, rate, 1};
}

static double log_mean_count(const Data *data) {
    return log(fmax(sum(data->y, data->n), 0.5) / (double)data->n);
}

static double baseline_of_counts(const double *y, size_t n) {
    const double f = log_mean_count(&(Data){n, .y = (double *)y});
    double total = 0;
    for (size_t i = 0; i < n; i++)
        total += respond_with_count(y[i], f).log_density;
    return total;
}

// The rate is log-normal, and a count varies about it.
static Observation observe_count(const Prior *prior, double mean, double variance) {
    (void)prior;
    const double rate = exp(mean + variance / 2);
    return (Observation){rate, sqrt(rate + square(rate) * expm1(variance))};
}

const Likelihood POISSON = {.evidence_name = "laplace",
                            .most_amplitude = 1e3,
                            .center = log_mean_count,
                            .respond = respond_with_count,
                            .infer = infer,
                            .combine = combine,
                            .baseline = baseline_of_counts,
                            .condition = condition,
                            .observe = observe_count};
