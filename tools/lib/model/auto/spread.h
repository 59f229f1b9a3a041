// How the stack's errors differ from row to row: in size (heteroscedasticity), and in skew. Each is
// a small bag of trees on the held-out errors, which is kept only if it clearly predicts them.
#pragma once

#include "model/auto/errors.h"
#include "model/bagged_trees.h"

// The trees see a row's places and the leader's variance. They are not shown its held-out score:
// among like rows, the lower that is, the higher is the target that was left out.
// Zeroed, all rows are alike.
typedef struct {
    BaggedTrees size;     // the logarithm of a factor on the leader's sd, which is 1 on average
    BaggedTrees median;   // of the error, in units of that product
    double most_variance; // that any but a few of the errors had
} Spread;

typedef struct {
    double *factor; // on the leader's sd
    double *shift;  // from the score to the median
} RowSpreads;

// Returns each error's spread, from trees that were kept from it.
RowSpreads spread_fit(Spread *spread, const TrainRows *train, const Errors *errors, size_t seed);

// The variances are the leader's, with its noise.
RowSpreads spread_predict(const Spread *spread, const Knots *knots, const double *places,
                          const double *variance, size_t rows);

void spread_store(Archive *file, Spread *spread, size_t p);
void spread_free(Spread *spread);
