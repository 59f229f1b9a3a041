// Householder QR, on LAPACK. No matrix here may be a transposed view.
#pragma once

#include "numeric/matrix.h"

// AP = QR, taking next the column that has most left. Returns a new R, of as many rows as A has
// rows or columns, whichever is fewer; column k of it belongs to column order[k] of A, which is
// destroyed.
Matrix qr_pivoted(Matrix a, size_t *order);

// Replaces a tall A of full rank by the transpose of its pseudo-inverse, A(AᵀA)⁻¹.
void qr_pseudo_invert(Matrix a);
