// Lower bounds on the least of λ/2 ‖w‖² + the weighted mean hinge loss, from points α of its dual.
// Each row's α is from 0 to its share of the weight.
#pragma once

#include "data/data.h"

// Where the two classes have equal sums, the bound is Σα − ‖Σαyx‖²/(2λ). This scales α to suit.
double hinge_dual_bound(const Data *data, const double *center, const double *alpha, double lambda);

// Moves the α that are inside their limits, as little as will bring Σαyx near 0. In a feature of
// large variance, the least imbalance would otherwise make the bound useless.
void hinge_balance(const Data *data, const double *center, double lambda, double *alpha);
