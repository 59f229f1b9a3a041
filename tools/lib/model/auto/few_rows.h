// A few rows cannot show whether exact copies are trials of their own, and the luck of their order
// would weigh heavily in the folds. So such a table is taken as a set of rows with weights.
#pragma once

#include "data/data.h"

// Its rows in an order that depends only on what they hold, with exact copies merged unless they
// are many. `place` gets each of the data's rows' place among them. A larger table gives no rows.
Data as_weighted_set(const Data *data, size_t **place);
