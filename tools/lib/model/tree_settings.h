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

    // The rest is only for a bag.
    bool is_symmetric;  // the nodes of a level share one split, as in an oblivious tree
    size_t least_depth; // each tree draws its depth from this to `depth`
    // A split tries evenly spaced thresholds on a column, from a random start. Each tree draws the
    // logarithm of their number, from 0 to this.
    size_t log2_thresholds;
    // If `column_share` is NaN, a split tries this many times the square root of the columns.
    double root_columns;
    double penalty;   // on the square of a leaf's value, in the units of `min_leaf`
    bool raises_rate; // from `rate`, as the rounds go by
} TreeSettings;
