// Products AB in which A has a few dozen rows. BLAS copies B before it multiplies, which then takes
// as long as the arithmetic; this reads B where it lies.
#pragma once

#include "numeric/matrix.h"

// A zeroed matrix whose columns are padded to whole vectors. A and C below must be such, or runs of
// their columns. The products write to C's padding.
Matrix thin_new(size_t rows, size_t columns);
Matrix thin_uncleared(size_t rows, size_t columns); // for thin_multiply or thin_clear to fill
void thin_clear(Matrix a);                          // with its padding
Matrix thin_copy(Matrix a);                         // a new one

void thin_add_product(Matrix a, Matrix b, Matrix c); // C += AB, on one thread
void thin_multiply(Matrix a, Matrix b, Matrix c);    // C = AB
