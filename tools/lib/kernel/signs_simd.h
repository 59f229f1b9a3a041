// The loop behind the gradient of a kernel of the L1 distance.
#pragma once

#include "numeric/matrix.h"
#include "numeric/simd.h"

// out(i, d) += Σⱼ Gᵢⱼ sign(z(i, d) − z(j, d)). G is symmetric, and held in its lower triangle.
typedef void AddSignedSums(Matrix g, Matrix z, Matrix out);

SIMD_DECLARE(AddSignedSums, add_signed_sums);
