// Pegasos (Shalev-Shwartz, Singer and Srebro 2007): subgradient descent over shuffled rows on
// λ/2 ‖w‖² + the weighted mean hinge loss of w·(x − center) + b, with steps of 1/(λt).
#pragma once

#include "data/data.h"

typedef struct {
    double lambda;
    size_t epochs, seed;
} DescentPlan;

// Writes the mean of w along the second half of the path. Returns a lower bound on the optimum.
double subgradient_descend(DescentPlan plan, const Data *data, const double *center, double *w);
