// Learns an AutoPrior by Adam on its style's loss, with a minibatch of rows at each step.
#pragma once

#include "gp/auto/parameterisation.h"

// The loss on a minibatch, or NaN, plus `penalty_weight` times minus the log prior of θ. It adds
// the gradient. θ is the parameterisation's and then the link's. A cluster's rows must be adjacent.
double minibatch_loss(const Parameterisation *par, const TrainRows *train, const double *theta,
                      RowList batch, double penalty_weight, double *grad_theta);

typedef struct {
    Style style;
    double looseness; // see parameterisation_new
    size_t steps, batch_rows, seed;
} DescentPlan;

// Searches on the rows of `pool` alone, and returns a new prior.
AutoPrior learn_auto_prior(const TrainRows *train, RowList pool, DescentPlan plan);
