// The priors that the search moves among, as a function of a vector θ that starts at 0. θ is
// hierarchical, from the whole table down to one segment of one feature's warp, so that few rows
// learn what the columns have in common, and many rows learn how they differ.
#pragma once

#include "gp/auto/prior.h"
#include "gp/auto/train_rows.h"
#include "gp/training_set.h"

typedef struct {
    const Knots *knots;
    Style style;
    size_t columns, varying_columns; // of the user's table, each of which has one or more features
    size_t *column_of_input;
    bool has_groups;
    double *initial_relevance; // a factor on each column's γ
    // For the ramp that ends at each knot: its rise in standardised ranks and in z-scores, and the
    // mean share of it that lies below a row.
    double *rank_rise, *value_rise, *below;
    size_t size;      // of θ
    double *prior_sd; // of each θ
} Parameterisation;

// It borrows the knots, and sees the target only in the rows of `pool`. The style's priors on
// each column's own entries are made wider by the factor `looseness`.
Parameterisation parameterisation_new(const TrainRows *train, RowList pool, Style style,
                                      double looseness);
void parameterisation_free(Parameterisation *par);

AutoPrior prior_at(const Parameterisation *par, const double *theta); // a new one

// Adds a loss's gradient by θ, from that by the prior and by the inputs of some rows, whose places
// these are.
void prior_gradient(const Parameterisation *par, const double *theta, const CovarianceGradient *by,
                    const double *places, size_t rows, double *grad_theta);
// Returns `weight` times minus θ's log density, and adds its gradient.
double prior_penalty(const Parameterisation *par, const double *theta, double weight,
                     double *grad_theta);
