// The origins of the linear and poly leaves. Such a leaf is pinned at its origin, so if that lies
// far from the data, as the year 0 does, it can fit a level but hardly a slope.
#pragma once

#include "data/data.h"
#include "kernel/structure.h"
#include "numeric/array.h"

Moments *feature_moments(const Data *data); // of each, over every rank's rows

// Gives an origin to each such leaf that has none: a column's mean if that lies far from 0, and for
// a linear term of an expression always. A linear factor that is moved also gets a coef0, so that
// it does not vanish at the mean.
void kernel_place_origins(Kernel *kernel, const Moments *features, size_t dim);

// Over the parameter's columns, the sum of the mean squares as its leaf sees them: about their
// means if it depends on distance, and otherwise about its origin.
double parameter_spread(const Kernel *kernel, const Parameter *parameter, const Moments *features);
