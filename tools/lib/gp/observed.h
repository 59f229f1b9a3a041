// What a posterior for several outputs is given, and what it gives back.
#pragma once

#include "gp/group_effects.h"

// Each output is its own function, with this kernel as its prior covariance and a mean of 0. Row i
// sees it through noise of variance noise/weight[i]. Everything is borrowed.
typedef struct {
    const Kernel *kernel;
    double noise;
    size_t n, p, outputs;
    const double *x, *y, *weight; // n rows of p, of `outputs`, and of one
    GroupEffects effects;         // a further noise, which the rows of a group share
} Observed;

typedef struct {
    double *mean;     // a row of `outputs` for each row
    double *variance; // of the function, which is the same for every output; NULL if not wanted
} Forecast;

void forecast_free(Forecast *forecast);
