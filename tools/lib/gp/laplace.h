// The Laplace approximation for GP classification with the logistic likelihood and the prior
// covariance vK (Rasmussen and Williams 2006, chapters 3 and 5). Labels are ±1.
#pragma once

#include "kernel/kernel.h"

typedef struct {
    Matrix factor; // the Cholesky factor of B = I + SKS
    double *root;  // S = √(vW), with W the likelihood's curvature at the mode
    double log_likelihood;
} Laplace;

// Finds the mode f = vKa, starting from the given `a`, which it replaces. With `gradient`, also
// differentiates the log marginal likelihood by ln v and then as kernel_gradient does; that uses
// up the factor.
Laplace laplace_fit(const Kernel *kernel, double variance, const Points *points, const double *y,
                    double *a, double *gradient);
void laplace_free(Laplace *laplace);

// B's factor again, from S.
Matrix laplace_factor(const Kernel *kernel, const Points *points, const double *root);

// The mean of the logistic function over a normal distribution.
double expected_sigmoid(double mean, double sd);
