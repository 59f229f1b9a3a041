// Near η = ½ a regret is a tiny difference between terms of size 1, so each formula here is
// arranged to keep its relative accuracy.
#include "eval/bounds.h"

#include "numeric/array.h"
#include "numeric/compensated_sum.h"

#include <stdbool.h>

static double logistic_psi(double u) {
    if (u < 0.5)
        return u * atanh(u) + log1p(-u * u) / 2;
    return u < 1 ? ((1 + u) * log1p(u) + (1 - u) * log1p(-u)) / 2 : M_LN2;
}

double bound_psi(int loss, double u) {
    switch (loss) {
    case SURROGATE_HINGE:
        return u;
    case SURROGATE_LOGISTIC:
        return logistic_psi(u);
    case SURROGATE_EXPONENTIAL:
        return u * u / (1 + sqrt((1 - u) * (1 + u)));
    default:
        return u * u;
    }
}

double bound_square_root(double excess) {
    return fmin(1, sqrt(2 * excess));
}

// By bisection, as u²/2 ≤ ψ(u) ≤ u² brackets the root. Below 1e-17 the square-root bound is ψ⁻¹ to
// the last digit.
static double logistic_bound(double excess) {
    double low = sqrt(excess), high = bound_square_root(excess);
    while (excess >= 1e-17 && high - low > 1e-15 * low) {
        const double middle = (low + high) / 2;
        *(logistic_psi(middle) < excess ? &low : &high) = middle;
    }
    return high;
}

double bound_of(int loss, double excess) {
    if (excess >= bound_psi(loss, 1))
        return 1;
    switch (loss) {
    case SURROGATE_HINGE:
        return excess;
    case SURROGATE_LOGISTIC:
        return logistic_bound(excess);
    case SURROGATE_EXPONENTIAL:
        return sqrt(excess * (2 - excess));
    default:
        return sqrt(excess);
    }
}

double regret_01(double eta, double f) {
    return (f >= 0) == (eta >= 0.5) ? 0 : fabs(2 * eta - 1);
}

// eˣ − 1 − x for |x| ≤ 1, by its series. gsl_sf_exprel_2 loses five digits near 0.002.
static double exp_remainder(double x) {
    double tail = 1;
    for (int k = 20; k > 2; k--)
        tail = 1 + tail * x / k;
    return x * x / 2 * tail;
}

// The divergence of sigmoid(f) from η.
static double logistic_regret(double eta, double f) {
    const double best = eta > 0.25 && eta < 0.75 ? 2 * atanh(2 * eta - 1) : log(eta / (1 - eta));
    const double d = f - best;
    if (fabs(d) < 1)
        return log1p(eta * exp_remainder((1 - eta) * d) + (1 - eta) * exp_remainder(-eta * d));
    return (eta > 0 ? eta * (softplus(-f) + log(eta)) : 0) +
           (eta < 1 ? (1 - eta) * (softplus(f) + log1p(-eta)) : 0);
}

static double exponential_regret(double eta, double f) {
    if (eta == 0 || eta == 1)
        return exp(eta == 0 ? f : -f);
    const double best = eta > 0.25 && eta < 0.75 ? atanh(2 * eta - 1) : log(eta / (1 - eta)) / 2;
    return 4 * sqrt(eta * (1 - eta)) * square(sinh((f - best) / 2));
}

double regret_surrogate(int loss, double eta, double f) {
    const double margin = 2 * eta - 1, clipped = fmin(fmax(f, -1), 1);
    // Past ±1, only the class that the score is against pays more.
    const double beyond = fabs(f - clipped), against = f > 0 ? 1 - eta : eta;
    switch (loss) {
    case SURROGATE_HINGE:
        return fabs(margin) - margin * clipped + against * beyond;
    case SURROGATE_LOGISTIC:
        return logistic_regret(eta, f);
    case SURROGATE_SQUARED:
        return square(f - margin);
    case SURROGATE_SQUARED_HINGE:
        return square(clipped - margin) + against * beyond * (4 + beyond);
    default:
        return exponential_regret(eta, f);
    }
}

static bool violates(int loss, double excess_01, double excess_surrogate) {
    return bound_psi(loss, excess_01) > excess_surrogate * (1 + 1e-12);
}

Audit bound_audit(int loss, const double *eta, const double *f, size_t n) {
    CompensatedSum surrogate = {0}, zero_one = {0};
    size_t violations = 0;
    for (size_t i = 0; i < n; i++) {
        const double paid = regret_surrogate(loss, eta[i], f[i]), lost = regret_01(eta[i], f[i]);
        compensated_add(&surrogate, paid / (double)n);
        compensated_add(&zero_one, lost / (double)n);
        violations += violates(loss, lost, paid);
    }
    const double excess = compensated_value(surrogate), excess_01 = compensated_value(zero_one);
    return (Audit){.excess_surrogate = excess,
                   .excess_01 = excess_01,
                   .bound = bound_of(loss, excess),
                   .violations = violations + violates(loss, excess_01, excess)};
}
