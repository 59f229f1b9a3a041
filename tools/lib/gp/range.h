// The stretch of each feature that the train rows cover, less a few stray values.
#pragma once

#include "base/archive.h"

typedef struct {
    double at;     // the last value
    double margin; // the length of the last fortieth of the values
    double gap;    // from there out to the nearest stray value, or DBL_MAX
} Edge;

typedef struct {
    Edge low, high;
} Range;

Range *ranges_new(const double *x, size_t rows, size_t p);  // one for each feature
void ranges_store(Archive *file, Range **ranges, size_t p); // which may be NULL

static inline bool range_holds(const Range *range, double value) {
    return value >= range->low.at && value <= range->high.at;
}

static inline double range_width(const Range *range) {
    return range->high.at - range->low.at;
}
