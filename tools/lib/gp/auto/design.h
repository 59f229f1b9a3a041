// Designed experiments, whose factors take a few levels each. A row that is left out has the levels
// of many others, so it shows nothing of the error between levels.
#pragma once

#include "gp/auto/train_rows.h"

// A factor is a number whose values each recur several times, on average.
bool has_factors(const TrainRows *train);

// For each row of places, whether some factor has a value that no train row has.
bool *lies_between_levels(const TrainRows *train, const double *places, size_t rows);
