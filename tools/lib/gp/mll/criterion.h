// What the search maximises: the log marginal likelihood, summed over blocks of rows that are taken
// to be independent, or else by Vecchia's approximation. With one block it is exact.
//
// Under Gaussian noise the covariance is σ²(K + I), so K's amplitude is the variance over the
// noise, and the best scale σ² has a closed form. Other likelihoods have σ² = 1.
#pragma once

#include "gp/exact.h"
#include "gp/likelihood.h"
#include "gp/mll/vecchia_likelihood.h"

enum { MOST_CONDITIONALS = 15000 }; // of Vecchia's densities, which then stand for all

// Between an evaluation's two passes, the factor holds the derivative of the block's log likelihood
// by K, less ααᵀ/(2σ²).
typedef struct {
    Data data;
    double center;    // the prior mean, from all the rows
    double *pseudo_y; // for the Laplace approximation, whose weights go in the data's
    Exact exact;      // its α also warm-starts the next search for a mode
    Terms terms;
} Block;

typedef struct {
    const Likelihood *likelihood;
    Block *blocks;
    size_t count, rows;
    Conditionals conditionals; // in the blocks' place
    size_t evaluations;        // by the search, on these rows or earlier ones
} Criterion;

void criterion_add(Criterion *criterion, const Data *data, const size_t *rows, size_t count);
void criterion_add_sample(Criterion *criterion, const Data *data, size_t most, Random *random);
// Adds at most `most` blocks, each of about `size` rows that lie near each other in the metric.
void criterion_add_neighborhoods(Criterion *criterion, const Data *data, const double *metric,
                                 size_t size, size_t most, Random *random);
Criterion criterion_copy(const Criterion *criterion); // of its blocks
void criterion_clear(Criterion *criterion);

// Makes it stand for all rows, as nearly as their number allows. With `neighbors` and Gaussian
// noise, that is Vecchia's likelihood. Returns a gain, in nats, that is not worth another step.
double criterion_use_all(Criterion *criterion, const Data *data, const double *metric,
                         size_t neighbors, Random *random);
// Whether criterion_use_all approximates, and so groups the rows by the metric.
bool criterion_needs_metric(const Likelihood *likelihood, size_t rows, size_t neighbors);

typedef struct {
    Kernel kernel;
    Nuisance nuisance; // the group variance is in units of σ², as the kernel is
    double scale;      // σ², or 0 for the best one
} Hyperparameters;

typedef struct {
    double log_likelihood, scale; // the first is −∞ where a system is numerically singular
    double by_scale;              // the derivative by its logarithm
    Nuisance by_nuisance;         // likewise
} Evidence;

// `gradient` is optional, and is by the logarithms of the kernel's parameters.
Evidence criterion_at(const Criterion *criterion, const Hyperparameters *at, double *gradient);

// Its value if the features said nothing.
double criterion_baseline(const Criterion *criterion, double dispersion);
