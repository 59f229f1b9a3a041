// The linear SVM of linear.h by stochastic sub-gradient steps of size 1/(λt) over shuffled rows
// (Shalev-Shwartz, Singer and Srebro 2007). The result is the mean of the second half of the path.
#pragma once

#include "model/linear.h"

void pegasos_fit(Linear *model, const Data *data, double lambda, size_t epochs, size_t seed);
