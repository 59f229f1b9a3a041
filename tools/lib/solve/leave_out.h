// Leave-one-out in closed form, for kernel ridge and for GPs (Rasmussen and Williams 2006, section
// 5.4.2). Let A be the targets' covariance, and α = A⁻¹y. If the rows G are predicted from all the
// others, their residuals are Cα(G) and have the covariance C, the inverse of A⁻¹(G, G).
//
// `group` is optional. With it each group is left out whole, and without it each row alone.
#pragma once

#include "numeric/matrix.h"

// A⁻¹, held either as itself or as L⁻¹, where A = LLᵀ.
typedef struct {
    Matrix matrix;
    bool is_inverse_factor;
} Precision;

// Multiplies each group's rows of V by its C, which turns α into the residuals. V may be a
// transposed view. `variance` is optional, and gets the diagonal of each C. A group whose block is
// numerically singular gets NaN, and the result is then false.
bool leave_out_residuals(Precision precision, const size_t *group, Matrix v, double *variance);

// Returns each row's prediction, from L⁻¹ and a column of targets for each output: a row of outputs
// for each row. With `mean_weight`, the targets' mean under those weights is taken off first, and
// it too is taken without the rows that are left out.
double *leave_out_predictions(Matrix inverse_factor, const size_t *group, Matrix y,
                              const double *mean_weight, double *variance);
