// Whitened coordinates for a linear model, in which its problem is small and well conditioned.
//
// The weights are w = Bθ. B's columns span the directions in which the rows differ, so there are
// fewer of them than rows, and of all weights with the same fit Bθ has the least norm. The rows'
// coordinates Bᵀ(x − center) are uncorrelated, with unit variance. B comes from a QR factoring, as
// the normal equations would square the condition number.
#pragma once

#include "data/data.h"
#include "numeric/matrix.h"

// B, of p rows. `lambda` is the weight of the penalty, which says how little variance is none.
Matrix whitening_new(const Data *data, const double *center, double lambda);

// Fills a column of `out` with each row's coordinates.
void whitening_project(Matrix b, const Data *data, const double *center, Matrix out);
