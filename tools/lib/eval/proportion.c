#include "eval/proportion.h"

#include "numeric/array.h"

#include <gsl/gsl_cdf.h>

Band wilson_interval(double share, double n) {
    const double a = square(NORMAL_95) / n;
    const double center = (share + a / 2) / (1 + a);
    const double half = sqrt(a * share * (1 - share) + square(a / 2)) / (1 + a);
    return (Band){fmax(0, center - half), fmin(1, center + half)};
}

// The ends are the roots of a quadratic, so their product is share² / (1 + a), and likewise for the
// other outcome. The sum of the two holds at a share of 0 or 1 too.
double wilson_trials(double share, Band band) {
    const double products = band.low * band.high + (1 - band.low) * (1 - band.high);
    return square(NORMAL_95) / ((square(share) + square(1 - share)) / products - 1);
}

double binomial_lower_tail(double share, double n, double probability) {
    return share < 1 ? gsl_cdf_beta_Q(probability, share * n + 1, (1 - share) * n) : 1;
}
