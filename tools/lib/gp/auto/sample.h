// The train rows, as the search and the posteriors of `auto` take them.
#pragma once

#include "gp/auto/merging.h"
#include "gp/auto/range.h"
#include "gp/auto/warp.h"

enum { FOLDS = 5 };

// The outputs are a standardised value, or else the classes' shares, which are mostly 0 or 1.
typedef struct {
    size_t n, classes, outputs;
    Knots knots;
    Range *ranges;  // past which trends are followed; none for classes, or in formats 1 and 2
    double *places; // n rows of p, among the knots
    double *y;      // n rows of `outputs`: less `base`, and over `unit`
    double *base, unit;
    double *weight;
    size_t *group; // optional, from 0

    // The rest is for the search and the calibration, and is not saved. See merging.h.
    double *search_weight;
    double *shares; // for classes: n rows of them
    double *one_y;  // for values: that of one of the row's copies
    bool *recurs;
    Repeat *repeats;
    size_t repeat_count;
    size_t *period; // optional: each row's fifth of the time
    // Optional: what the search leaves out whole. It is the group, or else a short stretch of time.
    size_t *cluster;
} Sample;

Sample sample_new(const Merged *merged);
void sample_store(Archive *file, Sample *sample, size_t p, size_t classes);
void sample_free(Sample *sample);

// The features of some rows, except that far values have been drawn in.
double *sample_features(const Sample *sample, const size_t *rows, size_t count);

// Some of the rows, with just what it takes to predict from them. It borrows the knots.
Sample sample_part(const Sample *sample, const size_t *rows, size_t count);
void sample_part_free(Sample *part);
