// One leaf of a kernel: a formula on some columns.
#pragma once

#include "kernel/panels.h"
#include "kernel/tabular.h"

// Its parameters are in its kernel's vector: a constant's value, or one γ, or one for each column.
// The linear kernel has none. A shape parameter (α or a period) follows them, and `parameter_count`
// leaves it out.
typedef struct {
    int kind;
    bool is_centered; // the origin is the train mean, which an expression need not say
    size_t degree;
    double coef0;
    TabularShape tabular;
    size_t column_count, *columns; // none means all
    size_t origin_count;           // 0, or the leaf's width
    double *origin;                // a linear or poly leaf counts each column from here
    size_t first_parameter, parameter_count;
} Leaf;

static inline size_t leaf_width(const Leaf *leaf, size_t dim) { // how many columns it reads, of dim
    return leaf->column_count > 0 ? leaf->column_count : dim;
}

static inline size_t leaf_column(const Leaf *leaf, size_t d) { // of the rows, for the leaf's d-th
    return leaf->column_count > 0 ? leaf->columns[d] : d;
}

static inline double leaf_origin(const Leaf *leaf, size_t d) {
    return leaf->origin_count > 0 ? leaf->origin[d] : 0;
}

// k(x, x), for one row of `dim` features.
double leaf_diagonal(const Leaf *leaf, const double *parameters, const double *x, size_t dim);

// Some points as one leaf sees them. With a γ for each column, the columns are scaled by √γ. A
// periodic leaf sees each as a cosine and a sine.
typedef struct {
    const Leaf *leaf;
    Formula formula; // a constant's value is its γ
    size_t count, full_dim;
    double *scale;      // or NULL
    double *own_rows;   // NULL if the leaf sees the rows as they are
    const double *rows; // those, or else the borrowed rows
    Panels panels;
    Tabular tabular; // for that leaf, in place of the formula and the panels
} LeafPoints;

LeafPoints leaf_points_new(const Leaf *leaf, const double *parameters, const double *rows,
                           size_t count, size_t dim);
void leaf_points_free(LeafPoints *points);

// The other side of a kernel matrix: new rows, or if `x` is NULL the points themselves from `first`
// on.
typedef struct {
    const double *x;
    size_t first;
} Rows;

// out(j, i) = k(point from + j, row i), where `from` is a multiple of PANEL. With `slope`, it is
// instead as in tile_simd.h.
void leaf_fill(const LeafPoints *points, bool slope, size_t from, Rows rows, Matrix out);

double leaf_uniform_slope(const LeafPoints *points); // NaN unless every pair has the same

// out[i] += Σⱼ k(point j, row i of x) v[j], for MOST_SUMS rows at most, with v padded with zeros.
// Not for a constant, or the tabular leaf.
void leaf_add_product(const LeafPoints *points, const double *v, const double *x, size_t rows,
                      double *out);
