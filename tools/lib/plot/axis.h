// An axis's range and ticks. gnuplot's own fail on constant data, and print long numbers badly.
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct {
    double low, high;
} Extent;

#define NO_EXTENT ((Extent){INFINITY, -INFINITY})

Extent extent_with(Extent extent, const double *values, size_t count); // NaNs are passed over
Extent extent_widened(Extent extent, double share); // on each side; never of length 0

static inline double extent_length(Extent extent) {
    return extent.high - extent.low;
}

typedef struct {
    const char *name; // gnuplot's: x, y or cb
    const char *label;
    Extent extent;     // of what has been drawn
    bool is_tight;     // it gets no margin
    size_t categories; // how many stand at 0, 1, 2, ...; 0 for an axis of numbers
} Axis;

Extent axis_range(const Axis *axis);

// Writes at most about `ticks` round numbers, and no more than fit side by side in `room`
// characters. Returns the length of the longest.
size_t axis_write(FILE *out, const Axis *axis, size_t ticks, size_t room);
