// The leave-one-out loss: how badly each row of a block, or each group, is predicted by the others.
#pragma once

#include "gp/auto/link.h"
#include "gp/training_set.h"

// Returns the loss per row, fills `gradient`, and adds to `grad_link`. If the system is numerically
// singular, it returns NaN and leaves both. `shares` and the link are for classes. A group's rows
// must be adjacent.
double loo_loss(const TrainingSet *block, const double *shares, const Link *link,
                CovarianceGradient *gradient, double *grad_link);
