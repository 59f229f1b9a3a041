// Calibration bounds: ψ(excess 0–1 risk) ≤ excess surrogate risk (Zhang 2004; Bartlett, Jordan
// and McAuliffe 2006). η is P(Y = +1 | x), and f ≥ 0 predicts +1.
#pragma once

#include <stddef.h>

enum {
    SURROGATE_HINGE,
    SURROGATE_LOGISTIC,
    SURROGATE_SQUARED,
    SURROGATE_SQUARED_HINGE,
    SURROGATE_EXPONENTIAL
};

double bound_psi(int loss, double u);     // for an excess 0–1 risk u in [0, 1]
double bound_of(int loss, double excess); // ψ⁻¹, capped at 1
double bound_square_root(double excess);  // the looser logistic bound

double regret_01(double eta, double f);
double regret_surrogate(int loss, double eta, double f);

typedef struct {
    double excess_surrogate, excess_01, bound;
    size_t violations; // rows that break the inequality, and one more if their means do
} Audit;

Audit bound_audit(int loss, const double *eta, const double *f, size_t n);
