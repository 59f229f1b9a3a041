// The linear SVM of linear.h, by the stochastic steps of subgradient.h.
#pragma once

#include "model/linear.h"
#include "solve/subgradient.h"

typedef DescentPlan PegasosSettings;

#define PEGASOS_DEFAULTS                                                                           \
    { .lambda = 1e-4, .epochs = 40 }

extern const ModelType PEGASOS; // its model is a Linear
