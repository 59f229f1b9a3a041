// Tells a time from a measurement that the rows were sorted by. Along a time the target drifts as a
// random walk does, and along a measurement it is a smooth curve plus noise.
#pragma once

#include "study/checks/quick_learner.h"

// Each row has its time, which may be NaN, and the rank of that.
bool is_random_walk(const QuickData *data, const double *times, const size_t *rank);
