// How trees are grown, by XGBoost (model/booster.h) or for a bag (model/bagged_trees.h).
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { TREES_BOOST, TREES_FOREST };

typedef struct {
    int method, loss;
    size_t trees, depth, bins, seed;
    double rate, min_leaf, row_share, column_share;
    bool stops_early; // they are then a bag, and `trees` is the most that a fold may grow

    // Only for a bag.
    double penalty; // on the square of a leaf's value, in the units of `min_leaf`
    size_t
        thresholds; // the most that a node tries on one column, evenly spaced from a random start
    bool is_symmetric; // the nodes of a level share one split, as in an oblivious tree
} TreeSettings;
