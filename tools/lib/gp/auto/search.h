// Learns an AutoPrior by Adam on the leave-one-out loss, with a minibatch of rows at each step.
#pragma once

#include "gp/auto/parameterisation.h"

// The loss on a minibatch, or NaN, plus `penalty_weight` times minus the log prior of θ. It adds
// the gradient. θ is the parameterisation's and then the link's. A cluster's rows must be adjacent.
double minibatch_loss(const Parameterisation *par, const TrainRows *train, const double *theta,
                      RowList batch, double penalty_weight, double *grad_theta);

// Searches on the rows of `pool` alone, and returns a new prior. `source` is as in Data.
AutoPrior learn_auto_prior(const TrainRows *train, const size_t *source, RowList pool, size_t steps,
                           size_t seed);
