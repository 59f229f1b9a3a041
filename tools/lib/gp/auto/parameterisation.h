// The priors that the search moves among, as a function of a vector θ that starts at 0. θ is
// layered, from the whole table down to one stretch of one feature, so that few rows learn what the
// columns have in common, and many rows learn how they differ.
#pragma once

#include "gp/auto/prior.h"
#include "gp/auto/sample.h"

typedef struct {
    const Knots *knots;
    const size_t *source; // borrowed: each feature's column
    size_t columns, varying_columns;
    bool has_groups;
    double *head_start; // a factor on each column's γ
    // For the ramp that ends at each knot: its rise in standardised ranks and in z-scores, and the
    // mean share of it that the rows have climbed.
    double *rank_rise, *value_rise, *climbed;
    size_t size;    // of θ
    double *spread; // each θ's prior scale
} Family;

// It borrows the sample's knots, and sees the target only in the rows of `pool`.
Family family_new(const Sample *sample, const size_t *source, const size_t *pool, size_t rows);
void family_free(Family *family);

void family_member(const Family *family, const double *theta, AutoPrior *prior); // sets its values

// Derivatives by a prior's heights, and by the logarithms of the rest.
typedef struct {
    double *by_heights, *by_kernel, by_noise, by_group_variance;
} PriorGradient;

// Each adds a derivative by θ: the first by the chain rule, and the second of `weight` times minus
// θ's log density, which it returns.
void family_gradient(const Family *family, const double *theta, const PriorGradient *by_prior,
                     double *by_theta);
double family_penalty(const Family *family, const double *theta, double weight, double *by_theta);
