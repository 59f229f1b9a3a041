// What a mixture of predictions predicts. Each array has a number for each part of it.
#pragma once

#include <stddef.h>

typedef struct {
    size_t count;
    const double *weight; // they add up to 1
} Mixture;

double mixture_mean(Mixture mixture, const double *values);
double mixture_sd(Mixture mixture, const double *means, const double *sds);

// Each part has the share `tail` of its mass beyond its own bound, which is below its centre if
// `side` is −1 and above it if +1. Returns the bound with that share of the mixture beyond it,
// taking each part's tail to be normal.
double mixture_bound(Mixture mixture, const double *centers, const double *bounds, double tail,
                     double side);

// The score that goes with the mixture's probability, as the parts' scores go with theirs.
double mixture_score(Mixture mixture, const double *scores, const double *probs);
