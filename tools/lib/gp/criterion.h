// A GP's log marginal likelihood and its analytic gradient, summed over blocks of rows that are
// taken to be independent. With one block it is exact.
#pragma once

#include "kernel/kernel.h"

typedef struct {
    Data data;
    double *a; // a classifier's last mode, where the next search starts
} Block;

typedef struct {
    Kernel kernel; // at unit length scale
    Block *blocks;
    size_t count;
    double variance; // set by each evaluation
} Evidence;

// θ is the logarithm of the amplitude, then of each feature's length scale. A classifier's
// amplitude is its variance. For regression it is variance over noise, and the variance takes the
// value that is best for that θ. Returns −∞ where the system is numerically singular.
double evidence_at(Evidence *evidence, const double *theta, double *gradient);

void evidence_add(Evidence *evidence, const Data *data, const size_t *rows, size_t count);
void evidence_clear(Evidence *evidence);
