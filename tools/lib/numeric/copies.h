// Rows that are copies of other rows, as a careless join or a file pasted twice leaves them.
#pragma once

#include "numeric/data.h"

// For each row, the first of its set of copies: most often itself. Rows with the same features are
// not copies if their targets differ, or if that is usual among such rows: then they are repeated
// measurements. A very few copies do no harm, and are not counted either.
size_t *originals_of(const Data *data);
