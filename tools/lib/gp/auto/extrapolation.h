// Past the train rows the warps level off, and so does a GP on them. For a row out there, the GP is
// read along the line that leads back through the train rows, and that series is carried forward.
#pragma once

#include "gp/auto/member.h"

// The rows' places among the knots, for which a row that is well past the train rows' ranges is
// moved back to their edge. Train rows without ranges move none.
double *edge_places(const TrainRows *train, const double *x, size_t rows);

// Adds the rise from that edge to each row's mean, and returns the variance of each rise.
double *extrapolate(const Member *member, const TrainRows *train, const double *x, size_t rows,
                    double *mean);
