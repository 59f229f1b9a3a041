// Whether a table is worth the time of a smooth family.
#pragma once

#include "gp/auto/train_rows.h"

enum { SMOOTH_STEPS = 80 }; // that such a search needs, to bring the noise down

typedef struct {
    bool is_smoother; // than the rough GP, by a clear margin
    bool
        interpolates; // the table is a design with little noise (design.h), which a smooth GP suits
} Smoothness;

// Two pilots search on a sample of the rows, and are compared by leave-one-out. Classes, and rows
// in groups or in time, are never smooth.
Smoothness judge_smoothness(const TrainRows *train, size_t seed);
