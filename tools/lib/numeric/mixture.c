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

// `z` is where a standard normal has its own bound. A part of no width lies at its bound.
static double mass_beyond(Mixture mixture, const double *centers, const double *bounds, double z,
                          double side, double place) {
    double mass = 0;
    for (size_t k = 0; k < mixture.count; k++) {
        const double reach = side * (bounds[k] - centers[k]), past = side * (place - bounds[k]);
        mass += mixture.weight[k] *
                (reach > 0 ? erfc(z * (1 + past / reach) / M_SQRT2) / 2 : (double)(past < 0));
    }
    return mass;
}

// The bound lies among the parts' own. The mass may have steps, so it is found by bisection.
double mixture_bound(Mixture mixture, const double *centers, const double *bounds, double tail,
                     double side) {
    const double z = gsl_cdf_ugaussian_Qinv(tail);
    const double least = smallest(bounds, mixture.count), greatest = largest(bounds, mixture.count);
    double inner = side > 0 ? least : greatest, outer = side > 0 ? greatest : least;
    for (int k = 0; k < HALVINGS; k++) {
        const double middle = inner / 2 + outer / 2;
        if (mass_beyond(mixture, centers, bounds, z, side, middle) > tail)
            inner = middle;
        else
            outer = middle;
    }
    return outer;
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
