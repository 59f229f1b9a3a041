// Input warping: a rising, piecewise linear curve for each feature, through a height at each of its
// knots. A ramp is the segment between two knots. A category has no ramps, and its codes pass
// through.
#pragma once

#include "base/archive.h"
#include "data/data.h"

enum { MOST_RAMPS = 10 };

typedef struct {
    size_t p;
    size_t *levels; // as in Data, but not optional
    size_t *first;  // feature d has the knots from first[d] to first[d + 1], and at least one
    double *at;     // rising within a feature
} Knots;

// The knots are at quantiles of the rows, and closer together in the tails. Outliers get none.
Knots knots_new(const Data *data);
void knots_store(Archive *file, Knots *knots, size_t p);
void knots_free(Knots *knots);

static inline size_t knots_count(const Knots *knots) {
    return knots->first[knots->p];
}

static inline size_t ramps_of(const Knots *knots, size_t d) {
    return knots->first[d + 1] - knots->first[d] - 1;
}

static inline bool feature_varies(const Knots *knots, size_t d) {
    return ramps_of(knots, d) > 0 || knots->levels[d] > 1;
}

// Each value's place among its feature's knots: 2.5 is half way from the third to the fourth. Past
// the ends it goes on at first, and then levels off, so that no value is wild.
double *knots_places(const Knots *knots, const double *x, size_t rows);

double *warp(const Knots *knots, const double *heights, const double *places, size_t rows);

// From a derivative by each warped value, returns that by each height.
double *warp_gradient(const Knots *knots, const double *places, size_t rows,
                      const double *by_warped);
