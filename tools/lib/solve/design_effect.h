// How much less rows in groups say about a Glm's coefficients than as many independent rows would.
//
// The residuals have one mean square between the groups and another within them, as in an analysis
// of variance. A block of the design meets each in the share that it varies there itself, so a
// feature that is the same throughout a group meets only the first (Moulton 1986).
#pragma once

#include "solve/glm.h"

typedef struct {
    const size_t *group; // borrowed: of each row
    size_t count;
    double *between; // for each block of the penalty, the share of its variance between groups
} Grouping;

Grouping grouping_new(const Glm *glm, const size_t *group);
void grouping_free(Grouping *grouping);

// For each block, the factor of at least 1 by which the groups raise its noise variance. `freedom`
// has each block's effective degrees of freedom. A new array.
double *design_effects(const Grouping *grouping, const Glm *glm, const double *freedom);
