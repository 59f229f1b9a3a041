// How a GP's function is observed. A likelihood gives the criterion its terms, conditions the
// prior on the data, and says what is predicted of a new observation.
#pragma once

#include "gp/posterior.h"
#include "numeric/data.h"

// Rows that the criterion takes to be independent of the others, and what inference leaves of them.
// With K their prior covariance, the log marginal likelihood has the derivative slope + ααᵀ/(2σ²)
// by K. σ² is a scale of the whole covariance, which some likelihoods find in closed form.
typedef struct {
    Data data;
    double quadratic, rest; // the terms that σ² divides, and that it does not
    double *alpha;          // also where the next search for a mode starts
    Matrix slope;           // in its lower triangle
} Block;

typedef struct {
    double log_likelihood, scale; // scale is σ²
} Evidence;

// The covariance is variance · kernel, for a target in units of `unit`.
typedef struct {
    Kernel kernel;
    double variance, noise, unit;
} Prior;

typedef struct {
    const char *evidence_name; // how its marginal likelihood is had
    bool has_noise;
    double most_amplitude; // of the variance, over the noise if there is one

    // Fills the block from its points. False where the system is numerically singular.
    bool (*infer)(Block *block, const Points *points, bool wants_slope);
    Evidence (*combine)(double rows, double quadratic, double rest); // from the blocks' sums
    // The log likelihood if the features said nothing, from the sums of the target and its square.
    double (*baseline)(double rows, double total, double squares);

    // `evidence` stays NaN if the solver does not give it. Free the posterior however it ends.
    Status (*condition)(const Prior *prior, const Data *data, const RidgeSettings *solver,
                        Posterior *posterior, double *evidence);
    // From the function's mean and variance at a row: an sd, or a probability.
    double (*observe)(const Prior *prior, double mean, double variance);
} Likelihood;

extern const Likelihood GAUSSIAN; // regression
extern const Likelihood LOGISTIC; // labels of ±1, by the Laplace approximation
