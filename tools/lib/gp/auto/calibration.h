// Calibrates error bars or probabilities, on rows that the members did not search on.
#pragma once

#include "gp/auto/validation.h"

// The search fixes the covariance only up to a factor. This returns the factor on the sd that puts
// 95% of the held-out rows inside the band around `means`. `first` is the member that gives the sd,
// fitted for leave-out. `factor` is optional, and has a further one for each set.
double calibrate_amplitude(const Member *first, const TrainRows *train, const Validation *held,
                           const double *means, const double *factor);

// Likewise returns the link's θ, for classes. `first` must be fitted so only if some sets recur.
double *calibrate_link(const Member *first, const TrainRows *train, const Validation *held,
                       const double *means);

// For each held-out row, how many trials it counts as in each class.
double *held_out_trials(const TrainRows *train, const Validation *held);
