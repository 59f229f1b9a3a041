// The loss of a search by marginal likelihood.
#pragma once

#include "gp/training_set.h"

// Returns minus the block's log marginal likelihood per row, at the best scale of its covariance
// and up to a constant, and fills `gradient`. If the system is numerically singular, it returns
// NaN.
double evidence_loss(const TrainingSet *block, CovarianceGradient *gradient);
