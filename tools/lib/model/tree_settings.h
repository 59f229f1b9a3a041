// How trees are grown, by XGBoost (model/booster.h) or for a bag (model/bagged_trees.h).
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { TREES_BOOST, TREES_FOREST };

typedef struct {
    int method, loss;
    double power; // of the Tweedie loss, for the task; a fit reads the data's
    size_t trees, depth, bins, seed;
    double rate, min_leaf, row_share, column_share;
    bool stops_early;   // they are then a bag, and `trees` is the most that a fold may grow
    size_t least_depth; // for a bag: each tree draws its depth from this to `depth`
    bool fits_median;   // for a bag of values: the loss is the absolute error
} TreeSettings;
