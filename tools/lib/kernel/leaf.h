// The leaves of a kernel. Nothing outside this folder tests which kind a leaf is of: it asks here.
//
//   rbf       exp(−γd²)              matern12   e⁻ʳ
//   linear    x·z                    matern32   (1 + √3r) exp(−√3r)
//   poly      (γx·z + coef0)^degree  matern52   (1 + √5r + 5r²/3) exp(−√5r)
//   constant  its one parameter
//
// with d = ‖x − z‖ and r = d/ℓ, where γ = 1/(2ℓ²). d² is summed from differences, never from
// ‖x‖² + ‖z‖² − 2x·z, so it is accurate far from the origin and never negative.
#pragma once

#include "numeric/matrix.h"

enum {
    KERNEL_RBF,
    KERNEL_LINEAR,
    KERNEL_POLY,
    KERNEL_MATERN12,
    KERNEL_MATERN32,
    KERNEL_MATERN52,
    KERNEL_CONSTANT
};

typedef struct {
    bool is_stationary; // it depends on x − z alone, and may have a γ for each column
    bool has_gamma, has_degree;
    double matern_order; // 2ν, or 0
} LeafTraits;

const LeafTraits *leaf_traits(int kind);

// Its parameters are in its kernel's vector: a constant's value, or one γ, or one for each column.
// The linear kernel has none.
typedef struct {
    int kind;
    size_t degree;
    double coef0;
    size_t column_count, *columns; // none means all
    size_t first_parameter, parameter_count;
} Leaf;

// k(x, x), for one row of `dim` features.
double leaf_diagonal(const Leaf *leaf, const double *parameters, const double *x, size_t dim);

// What the vector code evaluates, on rows that hold just the leaf's columns.
typedef struct {
    int kind;
    LeafTraits traits;
    double gamma, coef0;
    size_t degree;
} Formula;

// Points laid out for vector code: panels of PANEL points, each stored feature by feature.
enum { PANEL = 16 };

typedef struct {
    size_t dim;
    double *at;
} Panels;

static inline size_t padded(size_t count) {
    return (count + PANEL - 1) / PANEL * PANEL;
}

// Some points as one leaf sees them. With a γ for each column, the columns are scaled by √γ.
typedef struct {
    const Leaf *leaf;
    Formula formula; // a constant's value is its γ
    size_t count, full_dim;
    double *scale;      // or NULL
    double *own_rows;   // NULL if the leaf sees the rows as they are
    const double *rows; // those, or else the borrowed rows
    Panels panels;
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

// out[i] += Σⱼ k(point j, row i of x) v[j], with v padded with zeros. Not for a constant.
void leaf_add_product(const LeafPoints *points, const double *v, const double *x, size_t rows,
                      double *out);
