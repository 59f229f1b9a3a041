// Rows that are copies of other rows, as a careless join or a file pasted twice leaves them.
#pragma once

#include "learn/data.h"

// The rows in rising order, with one of each set of copies. Rows with the same features are not
// copies if their targets differ, or if that is usual among such rows: then they are repeated
// measurements. A very few copies do no harm, and are kept too.
size_t *rows_without_copies(const Data *data, size_t *count);
