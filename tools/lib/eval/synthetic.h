// Made-up problems whose truth is known.
#pragma once

#include "numeric/random.h"

typedef struct {
    size_t n, p;
    double *x; // n × p
    double *y;
    double *eta; // P(y = 1 | x), for two classes only
} Sample;

// Each fills a sample's arrays. Two classes alternate, so that they are equal in size.
typedef void Generator(Random *random, double noise, Sample *sample);

Generator synthetic_blobs;    // normal clouds at ±(1.3, 1.3), with sd `noise`
Generator synthetic_moons;    // interleaved half circles, blurred by `noise`
Generator synthetic_friedman; // Friedman #1: five uniform features matter, the rest do not
Generator synthetic_sine;     // sin x for x uniform on (0, 10)
