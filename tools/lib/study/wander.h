// Tells time from a measurement that the rows were sorted by. Along the first the target wanders,
// and along the second it is a smooth curve and noise.
#pragma once

#include "study/quick.h"

// Each row has its time, which may be NaN, and the rank of that.
bool target_wanders(const QuickData *data, const double *times, const size_t *rank);
