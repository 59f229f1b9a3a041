// How a GP's function is observed. A likelihood gives the criterion its terms, conditions the
// prior on the data, and says what is predicted of a new observation.
#pragma once

#include "data/data.h"
#include "gp/conditionals.h"
#include "gp/laplace.h"
#include "gp/nuisance.h"
#include "gp/posterior.h"

// Rows that the criterion takes to be independent of the others, and what inference leaves of them.
// With K their prior covariance, the log marginal likelihood has the derivative slope + ααᵀ/(2σ²)
// by K. σ² is a scale of the whole covariance, which some likelihoods find in closed form.
typedef struct {
    Data data;
    double center;          // of the function, for all the rows
    double quadratic, rest; // the terms that σ² divides, and that it does not
    double by_dispersion;   // the derivative of `rest` by its logarithm
    double *alpha;          // also where the next search for a mode starts
    Matrix slope;           // in its lower triangle
} Block;

typedef struct {
    double log_likelihood, scale; // scale is σ²
    double by_scale;              // the derivative by its logarithm
    Nuisance by_nuisance;         // likewise
} Evidence;

// The covariance is variance · kernel, for a target in units of `unit`.
typedef struct {
    Kernel kernel;
    double variance, noise, unit;
    Nuisance nuisance;
} Prior;

typedef struct {
    double value;  // the mean of a new observation, or the log odds of its class
    double spread; // its sd, or the class's probability
} Observation;

typedef struct Likelihood Likelihood;

struct Likelihood {
    const char *evidence_name; // how its marginal likelihood is had
    bool has_noise;
    double most_amplitude; // of the variance, over the noise if there is one

    double (*center)(const Data *data); // the function's prior mean
    Respond *respond;                   // unless it has noise
    Respond *respond_to_dispersion;     // if it has one: see laplace.h

    // Fills the block, whose slope holds K. False where the system is numerically singular.
    bool (*infer)(const Likelihood *likelihood, Block *block, double dispersion, bool wants_slope);
    Evidence (*combine)(double rows, Sums sums, double scale); // a scale of 0 means the best one
    // The log likelihood if the features said nothing.
    double (*baseline)(const Data *data, double dispersion);

    // `evidence` stays NaN if the solver does not give it. Free the posterior however it ends.
    Status (*condition)(const Likelihood *likelihood, const Prior *prior, const Data *data,
                        const RidgeSettings *solver, Posterior *posterior, double *evidence);
    Observation (*observe)(const Prior *prior, double mean, double variance); // from the function's
};

extern const Likelihood GAUSSIAN; // regression
extern const Likelihood LOGISTIC; // labels of ±1, by the Laplace approximation
extern const Likelihood POISSON;  // counts, whose mean is the function's exponential; likewise

// For a likelihood without noise.
Responses responses_of(const Likelihood *likelihood, const Data *data, double center,
                       double dispersion);
