// The loops behind tabular.c. Each runs on one thread.
#pragma once

#include "kernel/tile_simd.h"

// The kernel is a function of four sums over the columns. With t a column's distance, each has the
// addends rate · t², or for the L1 rates rate · t. The last two rates share a sum.
typedef enum { TERM_ROUGH, TERM_SMOOTH, TERM_LAPLACE, TERM_BROWNIAN, TERM_LINEAR, TERMS } Term;

enum { STATIONARY_TERMS = TERM_BROWNIAN }; // these come first, and each has a variance
enum { TABULAR_PADDING = 4 * PANEL };      // points past the last, which the loops may touch

typedef struct {
    Panels panels;
    size_t numbers; // the first columns; the others hold codes
    bool is_matern52;
    double variance[STATIONARY_TERMS];
    double *rates; // TERMS for each column
    double *own;   // for each point, what it adds to the kernel whatever the other point is
} Tabular;

// out(j, i) = k(point from + j, row i), where `from` is a multiple of PANEL.
typedef void TabularTile(const Tabular *k, size_t from, const double *x, const double *own_of_x,
                         Matrix out);

// Sums of derivatives, which leave out the part that goes through `own`.
typedef struct {
    double by_variance[STATIONARY_TERMS], *by_rates;
    double *by_panels; // by the points' numbers, laid out as those are
    double *slopes;    // work space, of STATIONARY_TERMS values for each padded point
} TabularGradient;

// Adds the derivatives of Σⱼ weight[j] k(point from + j, point i). `row` is point i, and the
// weights are padded with zeros.
typedef void TabularRowGradient(const Tabular *k, size_t from, size_t i, const double *row,
                                const double *weight, TabularGradient *out);

SIMD_DECLARE(TabularTile, tabular_tile);
SIMD_DECLARE(TabularRowGradient, tabular_row_gradient);
