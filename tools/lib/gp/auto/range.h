// The range of each feature that the train rows cover, less a few stray values.
#pragma once

#include "base/archive.h"
#include "data/data.h"

enum { DOUBTFUL_WIDTHS = 5 }; // of the range, past which a value may be an error

typedef struct {
    double at;     // the last value
    double margin; // the length of the last fortieth of the values, less any break
    double skip;   // from the last value back to before a break in the margin, or 0
    double gap;    // from there out to the nearest stray value, or DBL_MAX
} Edge;

typedef struct {
    Edge low, high;
} Range;

// One for each feature. That of a category holds every code. `levels` is as in Data.
Range *ranges_new(const double *x, size_t rows, size_t p, const size_t *levels);
Range *cores_new(const Data *data);                         // the same, but ending at any break
void ranges_store(Archive *file, Range **ranges, size_t p); // the array may be NULL

static inline bool range_holds(const Range *range, double value) {
    return value >= range->low.at && value <= range->high.at;
}

// The width does not count the breaks at the range's ends.
static inline double range_width(const Range *range) {
    return range->high.at - range->low.at - range->high.skip - range->low.skip;
}
