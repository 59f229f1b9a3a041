// Ratios of features that rise and fall together. What tells two such features apart, as rooms and
// households, lies along a diagonal that a tree could follow only with many splits.
#pragma once

#include "base/archive.h"
#include "data/data.h"

#include <math.h>

typedef struct {
    size_t first, second; // features
} Ratio;

// The pairs of numbers with the highest rank correlations, highest first. No target is read.
Ratio *ratios_choose(const Data *data, size_t *count);

// It rises with a / |b|, and is finite where b is 0.
static inline double ratio_of(Ratio ratio, const double *row) {
    const double a = row[ratio.first], b = row[ratio.second];
    return a == 0 ? 0 : copysign(1 / (1 + fabs(b / a)), a);
}

void ratio_store(Archive *file, Ratio *ratio, size_t p);
