// The Hessian of a penalised linear model, H = X diag(w) Xᵀ + P, factored.
// X has a column for each row of data, and ones in its first row: the intercept.
#pragma once

#include "numeric/matrix.h"

// P is block diagonal. It leaves the intercept free, and its blocks cover the rest in turn.
typedef struct {
    size_t count;
    Matrix *blocks; // both triangles
} Penalty;

Penalty penalty_new(const size_t *sizes, size_t count); // zeroed
void penalty_free(Penalty *penalty);
void penalty_place(const Penalty *penalty, Matrix h); // copies the blocks into it
void penalty_add_product(const Penalty *penalty, double alpha, Matrix theta, Matrix out); // += αPΘ

// With more coefficients than rows it factors a matrix of the rows' size instead, and then P's
// blocks must be positive definite. Otherwise H may be singular.
typedef struct {
    size_t size;
    bool is_wide;
    struct {
        Matrix factor; // of the scaled H, pivoted
        double *scale;
        size_t *order, rank;
    } tall;
    struct {
        Penalty roots; // the inverse of each block's Cholesky factor
        Matrix v;      // see hessian.c
        double *mean, mass;
    } wide;
} Hessian;

Hessian hessian_new(Matrix x, const double *w, const Penalty *penalty);
Hessian hessian_from_matrix(Matrix h); // it takes over the memory of H
void hessian_free(Hessian *curvature);
double hessian_bytes(size_t size, size_t rows);

void hessian_solve(const Hessian *curvature, double *b); // b becomes a solution of Hx = b

// Fills blocks of P's shape with those of H⁻¹. False if H is singular.
bool hessian_invert(const Hessian *curvature, const Penalty *inverse);
