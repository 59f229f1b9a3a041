// Learns a named kernel's hyper-parameters, by maximum marginal likelihood.
//
// The search goes from few rows to many, each stage starting where the last ended: a small random
// sample from several starts, and then all rows. Past a few thousand rows, the last stage instead
// sums the likelihoods of neighbourhoods, formed in the metric learned on a larger sample. A
// regression with neighbours ends on Vecchia's likelihood, whatever its size. The search runs once
// more if the best point of one small neighbourhood turns out to be better.
#pragma once

#include "gp/mll/multi_start.h"

// Replaces the prior's hyper-parameters; its kernel is one leaf. Its variance and noise are one
// of the starts, and so is its γ if `starts_from_gamma`.
Status learn_named_kernel(const SearchPlan *plan, bool starts_from_gamma, Prior *prior,
                          SearchOutcome *outcome);
