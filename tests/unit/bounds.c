// Regrets against their definitions, and the bounds on random (η, f).
#include "eval/bounds.h"
#include "expect.h"

static double phi(int loss, double u) {
    const double values[] = {fmax(0, 1 - u), log(1 + exp(-u)), pow(1 - u, 2),
                             pow(fmax(0, 1 - u), 2), exp(-u)};
    return values[loss];
}

static double infimum(int loss, double eta) {
    const double values[] = {2 * fmin(eta, 1 - eta), -eta * log(eta) - (1 - eta) * log(1 - eta),
                             4 * eta * (1 - eta), 4 * eta * (1 - eta), 2 * sqrt(eta * (1 - eta))};
    return values[loss];
}

static void check_definitions(int loss, double eta, double f) {
    const double wanted = eta * phi(loss, f) + (1 - eta) * phi(loss, -f) - infimum(loss, eta);
    EXPECT(fabs(regret_surrogate(loss, eta, f) - wanted) < 1e-12 * (1 + wanted),
           "loss %d: regret at %g, %g", loss, eta, f);
    EXPECT(fabs(bound_psi(loss, eta) - (phi(loss, 0) - infimum(loss, (1 + eta) / 2))) < 1e-12,
           "loss %d: ψ(%g)", loss, eta);
    EXPECT(fabs(bound_of(loss, bound_psi(loss, eta)) / eta - 1) < 1e-10, "loss %d: ψ⁻¹(ψ(%g))",
           loss, eta);
}

// Rows crowd round η = ½ and f = 0, where the bounds are tight and rounding is at its worst.
static void check_audit(Random *random, int loss) {
    enum { ROWS = 5 };
    double eta[ROWS], f[ROWS];
    for (size_t i = 0; i < ROWS; i++) {
        const double reach = random_below(random, 2) ? 1 : pow(10, -15 * random_uniform(random));
        eta[i] = random_below(random, 10) ? 0.5 + reach * (random_uniform(random) - 0.5)
                                          : (double)(i % 3) / 2;
        f[i] = random_below(random, 10)
                   ? random_normal(random) * pow(10, 2 - 20 * random_uniform(random))
                   : 0;
    }
    const Audit audit = bound_audit(loss, eta, f, ROWS);
    EXPECT(audit.violations == 0 && audit.excess_01 <= audit.bound * (1 + 1e-12),
           "loss %d is violated", loss);
}

int main(void) {
    Random *random = random_new(5);
    const int losses[] = {SURROGATE_HINGE, SURROGATE_LOGISTIC, SURROGATE_SQUARED,
                          SURROGATE_SQUARED_HINGE, SURROGATE_EXPONENTIAL};
    for (size_t l = 0; l < LENGTH(losses); l++)
        for (size_t trial = 0; trial < 10000; trial++) {
            check_definitions(losses[l], random_uniform(random), 2 * random_normal(random));
            check_audit(random, losses[l]);
        }
    random_free(random);
    return failures > 0;
}
