// What the search maximises: the log marginal likelihood, summed over blocks of rows that are taken
// to be independent, or else by Vecchia's approximation. With one block it is exact.
#pragma once

#include "gp/likelihood.h"

enum { MOST_CONDITIONALS = 15000 }; // of Vecchia's densities, which then stand for all

typedef struct {
    const Likelihood *likelihood;
    Block *blocks;
    size_t count, rows;
    Conditionals conditionals; // in the blocks' place
    double scale;              // σ², or 0 for the best one
    Nuisance nuisance;         // the group variance is in units of σ², as the kernel is
} Criterion;

void criterion_add(Criterion *criterion, const Data *data, const size_t *rows, size_t count);
void criterion_add_sample(Criterion *criterion, const Data *data, size_t most, Random *random);
// At most `most` of the groups of about `size` rows that lie near each other in a metric.
void criterion_add_neighborhoods(Criterion *criterion, const Data *data, const double *metric,
                                 size_t size, size_t most, Random *random);
void criterion_clear(Criterion *criterion);

// Makes it stand for all rows, as nearly as their number allows: with `neighbors`, by those if the
// likelihood has noise. Returns a gain, in nats, that is not worth another step.
double criterion_use_all(Criterion *criterion, const Data *data, const double *metric,
                         size_t neighbors, Random *random);
// Whether that is an approximation, which groups the rows by the metric.
bool criterion_needs_metric(const Likelihood *likelihood, size_t rows, size_t neighbors);

// The kernel is the whole prior covariance, up to the scale. The gradient, if one is wanted, is by
// the logarithms of its parameters. The value is −∞ where a system is numerically singular.
Evidence criterion_at(const Criterion *criterion, const Kernel *kernel, double *gradient);

// Its value if the features said nothing.
double criterion_baseline(const Criterion *criterion, double dispersion);
