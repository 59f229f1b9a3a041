// The steps of subgradient.c, on one thread.
#pragma once

#include "numeric/simd.h"

#include <stddef.h>
#include <stdint.h>

enum { ROW_UNIT = 8 }; // a multiple of any vector's length

// The steps wait on memory, so they see only the upper half of each double. That has all its range,
// and six digits, which is far finer than the steps' own noise.
typedef struct {
    double sign;   // of the row's class
    double force;  // its share of the weight, times n/λ
    double norm;   // ‖x‖²
    double pushes; // how often it has been inside the margin
    uint32_t x[];  // centred, times the sign, and padded with zeros
} SteppedRow;

// After t steps w is v/t, so that a step adds a row to v and shrinks nothing.
typedef struct {
    size_t count, width; // the width is a multiple of ROW_UNIT
    char *rows;          // shuffled
    double radius;       // of the ball that holds the optimal w
    double first_kept;   // the first step whose w is added to the total
    double *v, *total;
    double norm; // ‖v‖²
    double b, t;
} Descent;

static inline size_t stepped_row_size(size_t width) {
    return sizeof(SteppedRow) + width * sizeof(uint32_t);
}

static inline SteppedRow *descent_row(const Descent *descent, size_t i) {
    return (SteppedRow *)(descent->rows + i * stepped_row_size(descent->width));
}

// Takes as many steps as there are rows. `first` and `stride` are less than that count.
typedef void DescentEpoch(Descent *descent, size_t first, size_t stride);

SIMD_DECLARE(DescentEpoch, descent_epoch);
