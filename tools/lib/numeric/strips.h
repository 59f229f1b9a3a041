// Dense algebra on a few hundred rows, in strips that idle threads can take. BLAS would give a job
// only one thread (base/jobs.h), and shares so small a matrix badly in any case.
#pragma once

#include "numeric/matrix.h"

// C = αAB + βC in the lower triangle. Entries above it may be overwritten.
void multiply_lower(double alpha, Matrix a, Matrix b, double beta, Matrix c);

// Fills all of `inverse` from A's lower triangle, which becomes its Cholesky factor. Returns false
// unless A is positive definite.
bool invert_in_strips(Matrix a, Matrix inverse);
