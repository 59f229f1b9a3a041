// Whether stages belong together, and in that order.
#pragma once

#include "pipeline/chain.h"

// The place of the first stage that could not follow those before it, by what each does, or
// `count`. `why` then completes a sentence about it.
size_t first_misplaced(const StageType *const *types, size_t count, const char **why);

// Refuses files that were joined in the wrong order, with one left out, or from different fits.
// Format 1 has no fingerprints, so only its order and its features' names are checked.
void check_lineage(const Chain *chain, const char *path);
