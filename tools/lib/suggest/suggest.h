// Bayesian optimisation, with the table of runs as its only state.
#pragma once

#include "suggest/options.h"

// A new table of the runs to try next, or of the best so far. It borrows the others' texts. `runs`
// may have no rows, or no columns either, and `candidates` may be NULL.
Table *suggest_table(const Table *runs, const Table *candidates, const SuggestSettings *settings);
