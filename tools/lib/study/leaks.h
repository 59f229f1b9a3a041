// Columns that give the target away, as those do that are recorded after it.
#pragma once

#include "cli/words.h"
#include "study/suspects.h"

typedef struct {
    Words columns;
    Words signs; // for each, why it is suspected, as the rest of a sentence that it starts
} Leaks;

// By the train rows alone. A clock that a trend follows is no leak. `kind` and `scale` are as for
// quick_data_of.
Leaks leaks_in(const Table *split, const Suspects *suspects, int kind, int scale);
void leaks_free(Leaks *leaks);
