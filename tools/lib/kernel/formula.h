// The kinds of leaf, and the traits that several of them share.
//
//   rbf       exp(−γd²)              matern12   e⁻ʳ
//   linear    x·z + coef0            matern32   (1 + √3r) exp(−√3r)
//   poly      (γx·z + coef0)^degree  matern52   (1 + √5r + 5r²/3) exp(−√5r)
//   constant  its one parameter      laplace    exp(−√γ Σ|xₖ − zₖ|)
//                                    brownian   √γ Σ (|xₖ| + |zₖ| − |xₖ − zₖ|)/2
//   rq        (1 + γd²/α)^−α         periodic   exp(−4γ Σ sin²(π(xₖ − zₖ)/period))
//
// with d = ‖x − z‖ and r = d/ℓ, where γ = 1/(2ℓ²). Except in float32.h, d² is summed from
// differences, so it is accurate far from the origin and never negative.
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
    // The rest serve only within trees.
    KERNEL_RQ,
    KERNEL_PERIODIC, // the RBF of each column's place on a circle
    KERNEL_LAPLACE,
    KERNEL_BROWNIAN, // a sum of independent random walks, one along each column
    KERNEL_CONSTANT,
    KERNEL_TABULAR, // see tabular.h; it reads all the columns
} LeafKind;

typedef struct {
    bool is_stationary; // it depends on x − z alone
    bool is_l1;         // it is built on the L1 distance Σ|xₖ − zₖ|
    bool has_gamma, has_degree;
    bool has_shape;      // α or a period, after the γs
    double matern_order; // 2ν, or 0
} LeafTraits;

const LeafTraits *leaf_traits(int kind);

// What the vector code evaluates, on rows that hold just the leaf's columns.
typedef struct {
    int kind;
    LeafTraits traits;
    double gamma, coef0;
    size_t degree;
    double shape;
    bool by_shape;  // the value is then ∂k/∂ln α
    bool is_lifted; // d² is then the dot product
} Formula;
