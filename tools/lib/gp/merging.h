// The train rows in a random order, with each set of copies as one heavier row. A row that is left
// out would be predicted by its copy, which passes for a lack of noise.
#pragma once

#include "numeric/data.h"

typedef struct {
    // A value is the mean of its set's. The weights have a mean of 1, and count only so many copies
    // that no one row rules the search.
    Data rows;
    double *full_weight; // on the same scale, of all the copies
    double *shares;      // for classes, in place of y: a row of each one's share of the set
    double *deviation;   // for values: how far one copy, drawn at random, is from the mean
} Merged;

// Rows in groups or in time are left out with their copies anyway, and stay apart.
Merged merge_copies(const Data *data, size_t seed);
void merged_free(Merged *merged);
