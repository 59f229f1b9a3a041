// The Laplace approximation for GP classification with the logistic likelihood and the prior
// covariance vK (Rasmussen and Williams 2006, chapters 3 and 5). Labels are ±1.
#pragma once

#include "kernel/matrices.h"

// Views of the caller's arrays.
typedef struct {
    double *a;     // the mode is f = vKa; the search for it starts from what is here
    double *root;  // S = √(vW), with W the likelihood's curvature at the mode
    Matrix factor; // the Cholesky factor of B = I + SKS
    double log_likelihood;
} Laplace;

// If it `wants_slope`, the factor then becomes the derivative of the log marginal likelihood by K,
// less v·aaᵀ/2.
Status laplace_fit(const Points *points, double variance, const double *y, bool wants_slope,
                   Laplace *fit);
