// Cholesky for systems of a few dozen rows, where LAPACK spends most of its time getting started.
#pragma once

#include "numeric/matrix.h"
#include "numeric/simd.h"

enum { SMALL_STEP = 16 }; // the matrix's stride must be a multiple of this

// Factors the leading square of the lower triangle, and turns each row r below it into (L⁻¹rᵀ)ᵀ. It
// writes nonsense above the diagonal and in the padding. False unless it is positive definite.
typedef bool SmallCholesky(Matrix a);

// v = L⁻ᵀv, for the leading square.
typedef void SmallBackSolve(Matrix l, double *v);

SIMD_DECLARE(SmallCholesky, small_cholesky);
SIMD_DECLARE(SmallBackSolve, small_back_solve);
