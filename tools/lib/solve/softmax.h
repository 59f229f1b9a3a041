// The multinomial logistic loss of many rows at once.
#pragma once

#include "numeric/matrix.h"

// Turns each column of scores, as thin.h lays them out, into probabilities. Returns each one's
// −ln p of its class. Both keep their digits down to 1e-100, and are 0 below that.
double *softmax_columns(Matrix scores, const double *labels);
