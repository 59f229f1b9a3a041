// The leaf that the automatic GP learns: five terms that share one pass over the columns,
//
//     Matérn 1/2 + Matérn 3/2 or 5/2 + L1 Laplace + Brownian + (linear + 1),
//
// as formula.h defines them, each with a γ for every column. The last columns may hold the codes of
// categories. Two codes are at a distance of 1 if they differ, so thousands of levels cost no more
// than three. For them the last two terms are a random intercept, of variance √γ or γ.
#pragma once

#include "kernel/tabular_simd.h"

typedef struct {
    size_t codes; // how many columns hold them
    bool is_matern52;
} TabularShape;

// Places among the parameters, for `dim` columns.
size_t tabular_variance_index(Term term, size_t dim);
size_t tabular_gamma_index(Term term, size_t dim, size_t d);

static inline size_t tabular_parameter_count(size_t dim) {
    return STATIONARY_TERMS + TERMS * dim;
}

Tabular tabular_new(TabularShape shape, const double *parameters, const double *rows, size_t count,
                    size_t dim);
void tabular_free(Tabular *k);

double tabular_diagonal(TabularShape shape, const double *parameters, const double *x, size_t dim);

// out(j, i) = k(point from + j, row i of x), where `from` is a multiple of PANEL.
void tabular_fill(const Tabular *k, size_t from, const double *x, Matrix out);

// Adds `factor` times the derivatives of Σ MᵢⱼKᵢⱼ by the parameters' logarithms, and optionally by
// the points' `rows`. M is a lower triangle.
void tabular_add_gradient(const Tabular *k, const double *parameters, const double *rows, Matrix m,
                          double factor, double *gradient, double *by_rows);
