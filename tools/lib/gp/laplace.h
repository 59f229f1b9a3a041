// The Laplace approximation, for a log-concave likelihood (Rasmussen and Williams 2006, chapters 3
// and 5; with Vecchia's, Zilber and Katzfuss 2021). At the mode f, each observation is replaced by
// the Gaussian that has its gradient and its curvature W: the pseudo-datum f + gradient/W, with
// the noise variance 1/W. The approximate posterior is the ordinary one on those pseudo-data.
#pragma once

#include "gp/likelihood.h"
#include "gp/posterior.h"

typedef struct {
    const Likelihood *likelihood;
    const double *y, *offset; // the second is optional
    double center, dispersion;
    double variance; // the prior covariance is this multiple of the training set's
} Observations;

typedef struct {
    double log_likelihood; // the marginal one; NaN from a Vecchia posterior
    double by_dispersion;  // its derivative by the logarithm of the dispersion
} LaplaceEvidence;

// Fits the posterior. It overwrites the set's targets and weights with the pseudo-data, which take
// a noise of 1.
Status laplace_fit(const Observations *observations, Posterior *posterior,
                   LaplaceEvidence *evidence);

// The same in an exact posterior's own arrays, with its α as a warm start. With
// `wants_gradient`, which takes a variance of 1, the factor then becomes the derivative of the log
// marginal likelihood by K, less ααᵀ/2.
Status laplace_solve(const Observations *observations, const TrainingSet *train, const Exact *exact,
                     bool wants_gradient, LaplaceEvidence *evidence);
