// Cut points that divide one feature into bins. They depend on nothing but the values' order.
#pragma once

#include "base/archive.h"

typedef struct {
    size_t count;
    double *at; // strictly rising; each is the least value of a bin
} Cuts;

// The bins hold like numbers of rows. If there are enough of them, every value has its own.
Cuts cuts_new(const double *values, size_t count, size_t most_bins);
size_t cuts_bin(const Cuts *cuts, double value); // from 0
void cuts_store(Archive *file, Cuts *cuts);
