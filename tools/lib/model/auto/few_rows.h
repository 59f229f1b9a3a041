// A few rows cannot show whether exact copies are trials of their own, and the luck of their order
// would weigh heavily in the folds. So such a table is taken as a set of rows with weights.
#pragma once

#include "data/data.h"

// The distinct rows, in an order that depends only on what they hold. `place` gets each of the
// data's rows' place among them. Any other table comes back with no rows.
Data as_weighted_set(const Data *data, size_t **place);
