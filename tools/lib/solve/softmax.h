// The multinomial logistic loss of many rows at once.
#pragma once

#include "numeric/matrix.h"

// Turns each column of scores, as thin.h lays them out, into probabilities. Returns each one's
// −ln p of its class, which keeps its digits down to 1e-100, below which it and a probability are
// 0.
double *softmax_columns(Matrix scores, const double *labels);
