// A GP's hyper-parameters, by maximum marginal likelihood.
//
// The search goes from cheap to dear, each stage starting where the last ended: a small random
// sample from several starts, and then all rows. Past a few thousand rows, the last stage instead
// sums the likelihoods of neighbourhoods, formed in the metric learned on a larger sample.
// It climbs once more if the best point of one small neighbourhood turns out to be higher.
#pragma once

#include "kernel/kernel.h"

typedef struct {
    double variance, noise;
    double *lengthscale; // one per feature; all equal unless `ard`
    double log_likelihood;
    size_t blocks; // more than one if the likelihood is the sum over neighbourhoods
    size_t evaluations;
    bool converged;
    bool is_all_noise; // the likelihood is no better than without the features
} Hyper;

// For regression the target should be standardised. The search also starts from the kernel's γ
// and from `variance` and `noise`, where those are not NaN.
Hyper hyper_learn(const Data *data, const Kernel *kernel, double variance, double noise, bool ard,
                  size_t seed);
