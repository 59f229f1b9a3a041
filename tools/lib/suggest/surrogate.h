// The GP that stands in for the experiment. It models a gain: the result, turned so that higher is
// better, perhaps with its poor side drawn in, and standardised.
#pragma once

#include "gp/exact.h"
#include "numeric/random.h"
#include "suggest/space.h"

// gain = (w(sign × result) − mean)/sd, where w(v) = v up to a shift, or for a finite `reach`, its
// logarithm's like: −reach ln(1 + (top − v)/reach) below the top result.
typedef struct {
    double sign, top, reach, mean, sd;
} Warp;

double result_of(Warp warp, double gain);

typedef struct {
    const Space *space;
    Warp warp;
    TrainingSet train; // its rows are the runs' inputs
} Surrogate;

// The results must not all be equal.
Surrogate surrogate_fit(const Space *space, const double *points, const double *results,
                        size_t count, bool maximizes, Random *random);
void surrogate_free(Surrogate *surrogate);

// The kernel's rows for some points: an unordered factor has an indicator for each level.
double *surrogate_inputs(const Space *space, const double *points, size_t count);
