// Past the train rows the warps level off, and so does a GP on them. For a row out there, the GP is
// read along the line that leads back through the train rows, and that series is carried forward.
#pragma once

#include "gp/auto/member.h"

// The places at which to predict the rows. Those that are well past the sample's ranges, if it has
// any, are moved back to the edge.
double *anchor_places(const Sample *sample, const double *x, size_t rows);

// Adds the rise from there to each row's mean. Returns the variance of each rise.
double *extrapolate(const Member *member, const Sample *sample, const double *x, size_t rows,
                    double *mean);
