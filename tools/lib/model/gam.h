// An additive model: a spline per feature, with a penalty on the second differences of its
// coefficients (Eilers and Marx 1996). Each feature's smoothness maximises the approximate
// marginal likelihood of the fitted rows, by the Fellner–Schall update (Wood and Fasiolo 2017).
#pragma once

#include "model/loss.h"

typedef struct {
    int loss;     // squared, logistic, Poisson or Tweedie, or by the target
    double power; // of the Tweedie loss
    size_t knots;
} GamSettings;

#define GAM_DEFAULTS                                                                               \
    { .loss = LOSS_BY_TARGET, .power = DEFAULT_POWER, .knots = 20 }

extern const ModelType GAM;
