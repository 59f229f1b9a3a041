// A column's cells, as its encoding reads them and writes them.
#pragma once

#include "prep/cautions.h"

// Appends the encoded columns to `out`, under names that start with `name`. The column is not one
// that is set aside.
void encoding_apply(const Encoding *encoding, const Column *column, const char *name, Table *out);

size_t *encoding_levels(const Encoding *encoding, const Column *column); // each row's, or ABSENT

// How each row's cell is unlike the train rows'. They are counted in `cautions`.
Caution *encoding_inspect(const Encoding *encoding, const Column *column, Cautions *cautions);

char *encoding_cell_text(const Encoding *encoding, double value); // for a value of its profile
