// Kernel ridge restricted to M Nyström centres, or inducing points, drawn from the rows (Williams
// and Seeger 2001). With K_MM = LLᵀ it is ridge regression on the features φ(x) = L⁻¹k_M(x), whose
// sums of products are accumulated a block of rows at a time, and all-reduced over the ranks.
#pragma once

#include "data/data.h"
#include "kernel/expansion.h"

typedef struct {
    Kernel kernel;
    size_t m, p;     // m leaves out centres that nearly coincide with others
    double *centers; // in pivot order
    Matrix factor;   // L
    size_t leading;  // how many features are whitened before the sums are taken
    double offset;   // taken off y, to keep its sums small
    Matrix sums;     // Σ w vvᵀ over all rows, for v = (φ, y − offset, 1)
} Nystrom;

Status nystrom_start(Nystrom *nystrom, const Data *data, const Kernel *kernel, size_t centers,
                     size_t seed, double least_lambda);

// Either of these makes the one pass over the rows. The second also gives out-of-fold predictions,
// a row of n for each λ. With a `bundle` above 1 the sums are of a sketch: so many rows at a time
// are first added up, with random signs (Clarkson and Woodruff 2013).
void nystrom_accumulate(Nystrom *nystrom, const Data *data, size_t bundle);
Status nystrom_cross_validate(Nystrom *nystrom, const Data *data, const Folds *folds,
                              bool no_center, const double *lambda, size_t count, double *out);

Status nystrom_solve(const Nystrom *nystrom, double lambda, bool no_center, Expansion *f);
// Solves (ΦᵀWΦ + λI)w = ΦᵀW(y − offset − shift), and leaves that matrix's factor in the sums.
Status nystrom_weights(Matrix sums, double lambda, double shift, double *w);
void nystrom_free(Nystrom *nystrom);
