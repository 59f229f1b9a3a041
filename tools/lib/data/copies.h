// Rows that are copies of other rows, as a careless join or a file pasted twice leaves them.
#pragma once

#include "data/data.h"

// For each row, the first row that has the same features, which is most often itself. It reads no
// target. No row counts as a copy where repeats are very few, or where the features are so coarse
// that rows recur by chance, as new rows then will.
size_t *first_with_same_features(const Data *data);

// The same, unless the table's repeats are measurements of their own, whose targets differ. That is
// judged once for all rows, so none is picked out by its outcome.
size_t *originals_of(const Data *data);
