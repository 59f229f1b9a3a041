// The linear SVM of linear.h by stochastic sub-gradient steps of size 1/(λt) over shuffled rows
// (Shalev-Shwartz, Singer and Srebro 2007). The result is the mean of the second half of the path.
#pragma once

#include "model/linear.h"

typedef struct {
    double lambda;
    size_t epochs, seed;
} PegasosSettings;

#define PEGASOS_DEFAULTS                                                                           \
    { .lambda = 1e-4, .epochs = 40 }

extern const ModelType PEGASOS; // its model is a Linear
