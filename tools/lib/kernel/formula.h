// The kinds of leaf. Nothing outside this folder tests which kind a leaf is of: it asks for a
// trait.
//
//   rbf       exp(−γd²)              matern12   e⁻ʳ
//   linear    x·z                    matern32   (1 + √3r) exp(−√3r)
//   poly      (γx·z + coef0)^degree  matern52   (1 + √5r + 5r²/3) exp(−√5r)
//   constant  its one parameter
//
// with d = ‖x − z‖ and r = d/ℓ, where γ = 1/(2ℓ²). d² is summed from differences, never from
// ‖x‖² + ‖z‖² − 2x·z, so it is accurate far from the origin and never negative.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    KERNEL_RBF,
    KERNEL_LINEAR,
    KERNEL_POLY,
    KERNEL_MATERN12,
    KERNEL_MATERN32,
    KERNEL_MATERN52,
    KERNEL_CONSTANT // stays last, as it has no name and so ends KERNEL_NAMES
} LeafKind;

typedef struct {
    bool is_stationary; // it depends on x − z alone, and may have a γ for each column
    bool has_gamma, has_degree;
    double matern_order; // 2ν, or 0
} LeafTraits;

const LeafTraits *leaf_traits(int kind);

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
