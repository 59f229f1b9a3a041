// A feature in a few bins. A number's or a date's are even steps of its normal score, which is the
// normal quantile of its rank, so neither its unit nor an outlier matters.
#pragma once

#include "drift/pool.h"

enum { MOST_DRIFT_BINS = 256 };

typedef struct {
    size_t count;                  // of those that have rows
    double score[MOST_DRIFT_BINS]; // NaN for a level, such as the gaps
    double share[MOST_DRIFT_BINS]; // of the rows
    uint8_t *of_row;
} Bins;

Bins bins_of(Cells cells, size_t rows);
