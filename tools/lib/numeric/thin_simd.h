// The loop behind thin.c.
#pragma once

#include "numeric/matrix.h"
#include "numeric/simd.h"

enum { THIN_UNIT = 8 }; // a multiple of any vector's length

typedef void ThinProduct(Matrix a, Matrix b, Matrix c); // C += AB

SIMD_DECLARE(ThinProduct, thin_product);
