#include "gp/likelihood.h"

#include "numeric/array.h"

#include <gsl/gsl_sf_gamma.h>
#include <gsl/gsl_sf_psi.h>

static double mean_value(const Data *data) {
    return moments(data->y, data->n, 1).mean;
}

// The target has been centred, and the noise has its best variance.
static double baseline_of_values(const Data *data, double dispersion) {
    (void)dispersion;
    const double rows = (double)data->n, variance = dot(data->y, data->y, data->n) / rows;
    return variance > 0 ? -rows * (log(2 * M_PI * variance) + 1) / 2 : -INFINITY;
}

static Observation observe_value(const Prior *prior, double mean, double variance) {
    const double total = variance + prior->noise + prior->nuisance.of[GROUP_VARIANCE];
    return (Observation){.value = mean, .spread = prior->unit * sqrt(total)};
}

const Likelihood GAUSSIAN = {.most_amplitude = 1e9,
                             .center = mean_value,
                             .baseline = baseline_of_values,
                             .observe = observe_value};

static Derivatives logistic_derivatives(double y, double f, double dispersion) {
    (void)dispersion;
    return (Derivatives){.log_density = -softplus(-y * f),
                         .gradient = y * sigmoid(-y * f),
                         .curvature = sigmoid(f) * sigmoid(-f),
                         .skew = 1 - 2 * sigmoid(f)};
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
    return (Observation){.value = mean, .spread = total / mass};
}

const Likelihood LOGISTIC = {.most_amplitude = 1e5,
                             .center = even_odds,
                             .derivatives = logistic_derivatives,
                             .baseline = baseline_of_classes,
                             .observe = observe_class};

static Derivatives poisson_derivatives(double y, double f) {
    const double rate = exp(f);
    return (Derivatives){.log_density = y * f - rate - gsl_sf_lngamma(y + 1),
                         .gradient = y - rate,
                         .curvature = rate,
                         .skew = 1};
}

// With a dispersion φ the count is negative binomial, of size r = 1/φ, and with the odds φμ.
static Derivatives count_derivatives(double y, double f, double dispersion) {
    if (dispersion == 0)
        return poisson_derivatives(y, f);
    const double r = 1 / dispersion, log_odds = f + log(dispersion);
    const double q = sigmoid(log_odds), rest = sigmoid(-log_odds);
    return (Derivatives){.log_density = gsl_sf_lnpoch(r, y) - gsl_sf_lngamma(y + 1) -
                                        y * softplus(-log_odds) - r * softplus(log_odds),
                         .gradient = y * rest - r * q,
                         .curvature = (y + r) * q * rest,
                         .skew = rest - q};
}

static Derivatives count_by_dispersion(double y, double f, double dispersion) {
    const double r = 1 / dispersion, log_odds = f + log(dispersion);
    const double q = sigmoid(log_odds), gradient = y * sigmoid(-log_odds) - r * q;
    return (Derivatives){
        .log_density = gradient + r * (softplus(log_odds) - (gsl_sf_psi(y + r) - gsl_sf_psi(r))),
        .gradient = -gradient * q,
        .curvature = y / (y + r) - 2 * q};
}

static double log_mean_rate(const Data *data) {
    double exposure = 0;
    for (size_t i = 0; i < data->n; i++)
        exposure += exp(offset_of(data, i));
    return log(fmax(sum(data->y, data->n), 0.5) / exposure);
}

static double baseline_of_counts(const Data *data, double dispersion) {
    const double center = log_mean_rate(data);
    double total = 0;
    for (size_t i = 0; i < data->n; i++)
        total += count_derivatives(data->y[i], center + offset_of(data, i), dispersion).log_density;
    return total;
}

static Observation count_about(double rate, double squared_variation) {
    return (Observation){.value = rate, .spread = sqrt(rate + square(rate) * squared_variation)};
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

const Likelihood POISSON = {.most_amplitude = 1e3,
                            .center = log_mean_rate,
                            .derivatives = count_derivatives,
                            .by_dispersion = count_by_dispersion,
                            .baseline = baseline_of_counts,
                            .observe = observe_count};
