// The likelihoods that go through the Laplace approximation: two classes, and counts.
#include "base/memory.h"
#include "gp/laplace.h"
#include "gp/likelihood.h"
#include "numeric/array.h"

#include <gsl/gsl_sf_gamma.h>
#include <gsl/gsl_sf_psi.h>

Responses responses_of(const Likelihood *likelihood, const Data *data, double center,
                       double dispersion) {
    return (Responses){.respond = likelihood->respond,
                       .respond_to_dispersion = likelihood->respond_to_dispersion,
                       .y = data->y,
                       .offset = data->offset,
                       .center = center,
                       .dispersion = dispersion};
}

static bool infer(const Likelihood *likelihood, Block *block, double dispersion, bool wants_slope) {
    Laplace fit = {.a = block->alpha, .root = NEW(double, block->data.n), .factor = block->slope};
    const Status status = laplace_fit(
        1, responses_of(likelihood, &block->data, block->center, dispersion), wants_slope, &fit);
    block->rest = fit.log_likelihood;
    block->by_dispersion = fit.by_dispersion;
    FREE(fit.root);
    return !status.failed;
}

static Evidence combine(double rows, Sums sums, double scale) {
    (void)rows;
    (void)scale;
    return (Evidence){.log_likelihood = sums.rest, .scale = 1};
}

static Status condition(const Likelihood *likelihood, const Prior *prior, const Data *data,
                        const RidgeSettings *solver, Posterior *posterior, double *evidence) {
    (void)solver;
    const size_t n = data->n;
    *posterior =
        posterior_new(&prior->kernel, data, prior->nuisance.of[GROUP_VARIANCE] / prior->variance);
    posterior->root = NEW(double, n);
    posterior->diagonal = 1;
    posterior->factor = posterior_gram(posterior);
    *posterior->mean.bias = likelihood->center(data);
    const Responses responses =
        responses_of(likelihood, data, *posterior->mean.bias, prior->nuisance.of[DISPERSION]);
    Laplace fit = {
        .a = posterior->mean.coefficients, .root = posterior->root, .factor = posterior->factor};
    const Status status = laplace_fit(prior->variance, responses, false, &fit);
    scale_by(posterior->mean.coefficients, prior->variance, n);
    *evidence = fit.log_likelihood;
    return status;
}

static Response respond_with_class(double y, double f, double dispersion) {
    (void)dispersion;
    return (Response){-softplus(-y * f), y * sigmoid(-y * f), sigmoid(f) * sigmoid(-f),
                      1 - 2 * sigmoid(f)};
}

static double even_odds(const Data *data) {
    (void)data;
    return 0;
}

static double baseline_of_classes(const Data *data, double dispersion) {
    (void)dispersion;
    const double rows = (double)data->n, share = (rows + sum(data->y, data->n)) / 2 / rows;
    return rows * (share * log(share) + (1 - share) * log(1 - share));
}

// The mean of the logistic function over a normal distribution, which is the chance that a normal
// variable exceeds a logistic one. The trapezoid rule runs over the narrower of the two, where the
// integrand is smooth and the error falls exponentially.
static Observation observe_class(const Prior *prior, double mean, double variance) {
    const double sd = sqrt(variance + prior->nuisance.of[GROUP_VARIANCE]);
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

static Response respond_with_poisson(double y, double f) {
    const double rate = exp(f);
    return (Response){y * f - rate - gsl_sf_lngamma(y + 1), y - rate, rate, 1};
}

// With a dispersion φ the count is negative binomial, of size r = 1/φ, and with the odds φμ.
static Response respond_with_count(double y, double f, double dispersion) {
    if (dispersion == 0)
        return respond_with_poisson(y, f);
    const double r = 1 / dispersion, log_odds = f + log(dispersion);
    const double q = sigmoid(log_odds), rest = sigmoid(-log_odds);
    return (Response){.log_density = gsl_sf_lnpoch(r, y) - gsl_sf_lngamma(y + 1) -
                                     y * softplus(-log_odds) - r * softplus(log_odds),
                      .slope = y * rest - r * q,
                      .curvature = (y + r) * q * rest,
                      .skew = rest - q};
}

static Response respond_to_dispersion(double y, double f, double dispersion) {
    const double r = 1 / dispersion, log_odds = f + log(dispersion);
    const double q = sigmoid(log_odds), slope = y * sigmoid(-log_odds) - r * q;
    return (Response){.log_density =
                          slope + r * (softplus(log_odds) - (gsl_sf_psi(y + r) - gsl_sf_psi(r))),
                      .slope = -slope * q,
                      .curvature = y / (y + r) - 2 * q};
}

static double log_mean_rate(const Data *data) {
    double exposure = 0;
    for (size_t i = 0; i < data->n; i++)
        exposure += exp(offset_of(data, i));
    return log(fmax(sum(data->y, data->n), 0.5) / exposure);
}

static double baseline_of_counts(const Data *data, double dispersion) {
    const Responses responses = responses_of(&POISSON, data, log_mean_rate(data), dispersion);
    double total = 0;
    for (size_t i = 0; i < data->n; i++)
        total += response_at(&responses, i, 0).log_density;
    return total;
}

static Observation count_about(double rate, double squared_variation) {
    return (Observation){rate, sqrt(rate + square(rate) * squared_variation)};
}

// The textbook model, without a dispersion, has a log-normal rate. That one's mean explodes among
// counts of 0, which bound the function from above only. So otherwise the rate has the gamma
// distribution whose logarithm has the same mode and curvature.
static Observation observe_count(const Prior *prior, double mean, double variance) {
    const double dispersion = prior->nuisance.of[DISPERSION],
                 of_group = prior->nuisance.of[GROUP_VARIANCE];
    if (dispersion == 0)
        return count_about(exp(mean + (variance + of_group) / 2), expm1(variance + of_group));
    return count_about(exp(mean + of_group / 2),
                       (1 + variance) * (1 + dispersion) * exp(of_group) - 1);
}

const Likelihood POISSON = {.evidence_name = "laplace",
                            .most_amplitude = 1e3,
                            .center = log_mean_rate,
                            .respond = respond_with_count,
                            .respond_to_dispersion = respond_to_dispersion,
                            .infer = infer,
                            .combine = combine,
                            .baseline = baseline_of_counts,
                            .condition = condition,
                            .observe = observe_count};
