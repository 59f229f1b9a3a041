// Whether a table is worth the time of a smooth family.
#pragma once

#include "gp/auto/train_rows.h"

enum { SMOOTH_STEPS = 80 }; // that such a search needs, to bring the noise down

// Two pilots search on a sample of the rows, and leave-one-out must clearly prefer the smooth one.
// That is never so for classes, or for rows in groups or in time.
bool looks_smooth(const TrainRows *train, size_t seed);
