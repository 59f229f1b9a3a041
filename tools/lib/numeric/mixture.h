// What a mixture of predictions predicts. Each array has a number for each part of it.
#pragma once

#include <stddef.h>

typedef struct {
    size_t count;
    const double *weight; // they add up to 1
} Mixture;

double mixture_mean(Mixture mixture, const double *values);
double mixture_sd(Mixture mixture, const double *means, const double *sds);

// The mixture's quantile, from the parts' at that level. Each part is taken to be normal about its
// own quantile, with that sd.
double mixture_quantile(Mixture mixture, const double *quantiles, const double *sds, double level);

// The score that goes with the mixture's probability, as the parts' scores go with theirs.
double mixture_score(Mixture mixture, const double *scores, const double *probs);
