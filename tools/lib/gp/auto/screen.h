// Correlation screening, for the columns' initial relevance. Among hundreds, each is too small a
// part of the kernel for the gradient to tell.
#pragma once

#include "gp/auto/train_rows.h"

// For each column, a factor on its share of the kernel, from its correlation with the target on the
// rows of `pool`. The factors average 1, and are all near 1 unless the columns are many for the
// rows.
double *screen_columns(const TrainRows *train, size_t varying_columns, RowList pool);
