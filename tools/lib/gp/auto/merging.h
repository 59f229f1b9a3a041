// Merges each set of rows with equal features into one heavier row. Otherwise a row that is left
// out would be predicted by its copy, which passes for a lack of noise.
#pragma once

#include "gp/auto/train_rows.h"

// A few copies of each row may be a file pasted twice. Many are more likely trials of their own.
enum { COPIES_A_TRIAL = 3 };

// Returns the sets in a random order, each with its mean value and its weight in the search. It
// fills in what a zeroed `train` says of the copies. Rows in groups or in time stay apart, since
// they are left out with their copies anyway.
Data merge_copies(const Data *data, size_t seed, TrainRows *train);
