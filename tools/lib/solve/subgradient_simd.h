// The steps of subgradient.c, on one thread.
#pragma once

#include "numeric/simd.h"

#include <stddef.h>

enum { ROW_UNIT = 8 }; // a cache line of numbers, and a multiple of any vector's

typedef struct {
    double sign;   // of the row's class
    double force;  // its share of the weight, times n/λ
    double norm;   // ‖row‖²
    double pushes; // how often it has been inside the margin
} RowState;

// After t steps w is v/t, so that a step adds a row to v and shrinks nothing.
typedef struct {
    size_t count, width; // the width is a multiple of ROW_UNIT
    const double *rows; // shuffled, centred, times their signs, and padded with zeros
    RowState *states;
    double radius;     // of the ball that holds the optimal w
    double first_kept; // the first step whose w is added to the total
    double *v, *total;
    double norm; // ‖v‖²
    double b, t;
} Descent;

// Takes as many steps as there are rows. `first` and `stride` are less than that count.
typedef void DescentEpoch(Descent *descent, size_t first, size_t stride);

SIMD_DECLARE(DescentEpoch, descent_epoch);
