// Made-up problems whose truth is known.
#pragma once

#include "numeric/random.h"

typedef struct {
    double y;
    double eta; // P(y = 1 | x); NaN for regression
} Outcome;

// Each fills the features of row i. The two classes alternate, so that they are equal in size.
typedef Outcome Generator(Random *random, size_t i, double noise, double *x, size_t p);

Generator synthetic_blobs;    // normal clouds at ±(1.3, 1.3), with sd `noise`
Generator synthetic_moons;    // interleaved half circles, blurred by `noise`
Generator synthetic_friedman; // Friedman #1: five uniform features matter, the rest do not
Generator synthetic_sine;     // sin x for x uniform on (0, 10)
