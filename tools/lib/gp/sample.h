// The train rows, as the search and the posteriors of `auto` take them.
#pragma once

#include "gp/warp.h"
#include "numeric/data.h"

// The rows are in a random order, and each set of copies is one heavier row. The
// outputs are a standardised value, or else the classes' 0/1 indicators.
typedef struct {
    size_t n, classes, outputs;
    Knots knots;
    double *places; // n rows of p, among the knots
    double *y;      // n rows of `outputs`: less `base`, and over `unit`
    double *base, unit;
    double *weight; // with a mean of 1
    size_t *labels; // from 0, for classes; not saved
    size_t tamed;   // how many far values were moved in; not saved
} Sample;

Sample sample_new(const Data *data, size_t seed);
void sample_store(Archive *file, Sample *sample, size_t p, size_t classes);
void sample_free(Sample *sample);
