// The Laplace approximation for a GP with the prior covariance vK and a log-concave likelihood
// (Rasmussen and Williams 2006, chapters 3 and 5).
#pragma once

#include "kernel/matrices.h"

typedef struct {
    double log_density, slope; // of y, and its derivative by f
    double curvature, skew;    // W, less the second derivative; and d ln W/df
} Response;

typedef Response Respond(double y, double f);

typedef struct {
    Respond *respond;
    const double *y;
    double center; // the prior mean
} Responses;

// Views of the caller's arrays.
typedef struct {
    double *a;     // the mode is f = vKa; the search for it starts from what is here
    double *root;  // S = √(vW), with W the likelihood's curvature at the mode
    Matrix factor; // the Cholesky factor of B = I + SKS
    double log_likelihood;
} Laplace;

// If it `wants_slope`, the factor then becomes the derivative of the log marginal likelihood by K,
// less v·aaᵀ/2.
Status laplace_fit(const Points *points, double variance, Responses responses, bool wants_slope,
                   Laplace *fit);
