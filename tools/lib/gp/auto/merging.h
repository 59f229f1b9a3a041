// The train rows in a random order, with each set of copies as one heavier row. A row that is left
// out would be predicted by its copy, which passes for a lack of noise.
#pragma once

#include "data/data.h"

// A few copies of each row may be a file pasted twice. Many are more likely trials of their own.
enum { COPIES_A_TRIAL = 3 };

// A train row of a set that recurs: one so large that new rows will land on it too.
typedef struct {
    size_t set, label;
    double weight;
    double deviation; // for values, in place of the label: from the set's mean
} Repeat;

typedef struct {
    // A value is the mean of its set's. The weights have a mean of 1, and count only so many copies
    // that no one row rules the search.
    Data rows;
    double *full_weight; // on the same scale, of all the copies
    double *shares;      // for classes, in place of y: a row of each one's share of the set
    double *deviation;   // for values: how far one copy, drawn at random, is from the mean
    bool *recurs;
    Repeat *repeats; // in a random order
    size_t repeat_count;
} Merged;

// Rows in groups or in time are left out with their copies anyway, and stay apart.
Merged merge_copies(const Data *data, size_t seed);
void merged_free(Merged *merged);
