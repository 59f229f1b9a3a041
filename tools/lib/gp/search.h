// A GP's hyper-parameters, by maximum marginal likelihood.
//
// The search goes from cheap to dear, each stage starting where the last ended: a small random
// sample from several starts, and then all rows. Past a few thousand rows, the last stage instead
// sums the likelihoods of neighbourhoods, formed in the metric learned on a larger sample.
// It climbs once more if the best point of one small neighbourhood turns out to be higher.
#pragma once

#include "gp/likelihood.h"

typedef struct {
    double log_likelihood;
    size_t blocks; // more than one if the likelihood is the sum over neighbourhoods
    size_t evaluations;
    bool is_peak;
    bool is_all_noise; // the likelihood is no better than without the features
} SearchOutcome;

// Replaces the prior's variance, noise and kernel parameters; its kernel is one leaf. They are one
// of the starts, though its γ is only if `starts_from_gamma`. A regression target is standardised.
Status search_prior(const Likelihood *likelihood, const Data *data, bool starts_from_gamma,
                    size_t seed, Prior *prior, SearchOutcome *outcome);
