// The Laplace approximation for a GP with the prior covariance vK and a log-concave likelihood
// (Rasmussen and Williams 2006, chapters 3 and 5).
#pragma once

#include "base/status.h"
#include "numeric/matrix.h"

typedef struct {
    double log_density, slope; // of y, and its derivative by f
    double curvature, skew;    // W, less the second derivative; and d ln W/df
} Response;

typedef Response Respond(double y, double f, double dispersion);

typedef struct {
    Respond *respond;
    // With a dispersion: the derivatives by its logarithm, of the log density, the slope and ln W.
    Respond *respond_to_dispersion;
    const double *y, *offset; // the second may be NULL
    double center;            // the prior mean
    double dispersion;
} Responses;

// Of row i, where the function is f above its prior mean.
Response response_at(const Responses *responses, size_t i, double f);

// Views of the caller's arrays.
typedef struct {
    double *a;     // the mode is f = vKa; the search for it starts from what is here
    double *root;  // S = √(vW), with W the likelihood's curvature at the mode
    Matrix factor; // the Cholesky factor of B = I + SKS
    double log_likelihood;
    double by_dispersion; // its derivative by the logarithm of that
} Laplace;

// If it `wants_slope`, the factor then becomes the derivative of the log marginal likelihood by K,
// less v·aaᵀ/2. The factor holds K to begin with.
Status laplace_fit(double variance, Responses responses, bool wants_slope, Laplace *fit);
