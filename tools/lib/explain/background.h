// The rows that a prediction is compared with. A background has one column for each of the model's
// features that is not an exposure or offset, under the model's name for it.
#pragma once

#include "pipeline/predictor.h"

// From the train values that the model keeps. NULL if it lacks them for some feature.
Table *model_background(const Predictor *predictor);

// At most so many of a table's rows, drawn at random. It borrows their text.
Table *sampled_background(const Predictor *predictor, const Table *table, size_t most_rows,
                          size_t seed);
