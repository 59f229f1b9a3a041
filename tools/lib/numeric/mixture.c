#include "numeric/mixture.h"

#include "numeric/array.h"

#include <float.h>
#include <gsl/gsl_cdf.h>
#include <stdbool.h>

enum { HALVINGS = 30 };
static const double ROUNDING = 1e-9;

// It is summed from the first value, so that equal values give exactly that.
double mixture_mean(Mixture mixture, const double *values) {
    double excess = 0;
    for (size_t k = 1; k < mixture.count; k++)
        excess += mixture.weight[k] * (values[k] - values[0]);
    return values[0] + excess;
}

// By the law of total variance.
double mixture_sd(Mixture mixture, const double *means, const double *sds) {
    const double mean = mixture_mean(mixture, means);
    double sd = 0;
    for (size_t k = 0; k < mixture.count; k++)
        sd = hypot(sd, sqrt(mixture.weight[k]) * hypot(sds[k], means[k] - mean));
    return sd;
}

// `z` is a standard normal's own quantile. A part of no width lies at its quantile.
static double mass_up_to(Mixture mixture, const double *quantiles, const double *sds, double z,
                         double place) {
    double mass = 0;
    for (size_t k = 0; k < mixture.count; k++) {
        const double past = place - quantiles[k];
        mass += mixture.weight[k] *
                (sds[k] > 0 ? erfc(-(z + past / sds[k]) / M_SQRT2) / 2 : (double)(past >= 0));
    }
    return mass;
}

// It lies among the parts' own. The mass may have steps, so it is found by bisection.
double mixture_quantile(Mixture mixture, const double *quantiles, const double *sds, double level) {
    const double z = gsl_cdf_ugaussian_Pinv(level);
    double low = smallest(quantiles, mixture.count), high = largest(quantiles, mixture.count);
    if (mass_up_to(mixture, quantiles, sds, z, low) >= level)
        return low;
    for (int k = 0; k < HALVINGS; k++) {
        const double middle = low / 2 + high / 2;
        if (mass_up_to(mixture, quantiles, sds, z, middle) < level)
            low = middle;
        else
            high = middle;
    }
    return high;
}

static double log_odds(double prob) {
    return log(fmax(prob, DBL_MIN)) - log(fmax(1 - prob, DBL_EPSILON / 2));
}

// As a forest's are: the share of the votes for the class, less the share against it.
static bool are_margins(Mixture mixture, const double *scores, const double *probs) {
    for (size_t k = 0; k < mixture.count; k++)
        if (fabs(scores[k] - (2 * probs[k] - 1)) > ROUNDING)
            return false;
    return true;
}

// It is interpolated in log odds between the two nearest parts, which is exact for a sigmoid.
double mixture_score(Mixture mixture, const double *scores, const double *probs) {
    if (are_margins(mixture, scores, probs))
        return mixture_mean(mixture, scores);
    const double prob = mixture_mean(mixture, probs);
    size_t above = argmax(probs, mixture.count), below = above;
    for (size_t k = 0; k < mixture.count; k++) {
        if (probs[k] >= prob && probs[k] < probs[above])
            above = k;
        if (probs[k] < prob && (probs[below] >= prob || probs[k] > probs[below]))
            below = k;
    }
    const double start = log_odds(probs[below]), span = log_odds(probs[above]) - start;
    if (span <= 0)
        return mixture_mean(mixture, scores);
    return scores[below] + (log_odds(prob) - start) / span * (scores[above] - scores[below]);
}
