// One thread's room for a row and its neighbours, and what they say of it.
#pragma once

#include "kernel/matrices.h"

typedef struct {
    size_t count, dim; // of the neighbours, and of a row
    size_t *rows;      // the neighbours, among the train rows
    double *x;         // their features, and then the row's own
    double *w;         // each one's weight in the row's mean
    Matrix room;
} Locale;

Locale locale_new(size_t most_neighbors, size_t dim);
void locale_free(Locale *locale);

// Once `count` and `rows` are set. Free the points.
Points locale_gather(const Locale *locale, const Kernel *kernel, const double *train,
                     const double *row);

// The lower triangle of the points' covariance, in the locale's room. The caller adds the noise.
Matrix locale_covariance(const Locale *locale, const Points *points);

// Factors that, sets the weights, and returns the variance that the neighbours leave of the row:
// NaN if their system is singular. `y`, if given, has a value for each neighbour, and becomes C⁻¹y.
double locale_solve(const Locale *locale, double *y);
