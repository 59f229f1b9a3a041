// The kernel takes the features in another order than the table: the numbers, and then the codes.
#pragma once

#include "gp/auto/warp.h"

size_t category_count(const Knots *knots);
size_t *features_of_inputs(const Knots *knots); // a new array

// Each returns new rows, in the other order.
double *as_inputs(const Knots *knots, const double *features, size_t rows);
double *as_features(const Knots *knots, const double *inputs, size_t rows);
