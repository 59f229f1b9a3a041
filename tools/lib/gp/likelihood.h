// How a GP's latent function f is observed, and what is predicted of a new observation.
#pragma once

#include "data/data.h"
#include "kernel/kernel.h"

// The hyper-parameters that are learned beside the kernel's, for variation that the features do not
// explain. Each is 0 in a model that lacks it.
enum {
    DISPERSION,     // φ: a count with the mean μ has the variance μ + φμ²
    GROUP_VARIANCE, // of each group's random intercept
    NUISANCES
};

typedef struct {
    double of[NUISANCES];
} Nuisance;

// The prior covariance is variance · kernel, for a target in units of `unit`.
typedef struct {
    Kernel kernel;
    double variance, noise, unit;
    Nuisance nuisance;
} Prior;

// ln p(y | f) and its derivatives by f.
typedef struct {
    double log_density, gradient;
    double curvature, skew; // W, which is minus the second derivative, and d ln W/df
} Derivatives;

typedef Derivatives LogDensity(double y, double f, double dispersion);

typedef struct {
    double value;  // the mean of a new observation, or the log odds of its class
    double spread; // its sd, or the class's probability
} Observation;

typedef struct {
    double most_amplitude;              // of the prior variance, over the noise if there is one
    double (*center)(const Data *data); // the prior mean of f
    // The log likelihood if the features said nothing.
    double (*baseline)(const Data *data, double dispersion);
    // From the predictive mean and variance of f.
    Observation (*observe)(const Prior *prior, double mean, double variance);

    LogDensity *derivatives; // for the Laplace approximation; NULL for Gaussian noise
    // If there is a dispersion: the derivatives by its logarithm of ln p, its gradient and ln W.
    LogDensity *by_dispersion;
} Likelihood;

extern const Likelihood GAUSSIAN; // values
extern const Likelihood LOGISTIC; // labels of ±1
extern const Likelihood POISSON;  // counts, whose mean is exp f

static inline bool is_gaussian(const Likelihood *likelihood) {
    return !likelihood->derivatives;
}
