// A bag of boosted models: one for each fold, stopped on the rows left out, and their mean.
#pragma once

#include "model/tree_columns.h"

// The mean is kept as one sum over all the models' trees. It starts zeroed.
typedef struct {
    TreeColumns columns;
    size_t models, rounds;
    DecisionTree *trees; // `rounds` for each model
    double *base;        // a score for each output
    double scale;        // of the trees' sum
} BaggedTrees;

TreeSettings bagged_trees_settings(const Data *data, size_t seed); // good for a table of that size

// Returns n rows of score_count(classes) held-out scores: values, log odds, the classes' log
// probabilities up to a constant, or log rates at an offset of 0. A row that no fold holds out has
// NaN, and one whose fold is `folds->count` or more is fitted by every model. If the folds look
// forward they only choose the number of rounds, and the bag is one model of all the rows.
double *bagged_trees_fit(BaggedTrees *bag, const Data *data, const Folds *folds,
                         const TreeSettings *settings);

double *bagged_trees_scores(const BaggedTrees *bag, const double *x, size_t rows);

void bagged_trees_store(Archive *file, BaggedTrees *bag, size_t p, size_t classes);
void bagged_trees_free(BaggedTrees *bag);
