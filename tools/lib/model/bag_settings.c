// The defaults of a bag of trees. They were chosen by held-out error within tables' train rows.
#include "model/bagged_trees.h"

enum { LARGE_TABLE = 8000, HUGE_TABLE = 25000 }; // in rows

static const TreeSettings VARIANTS[BAGGED_TREES_VARIANTS] = {
    // Symmetric trees of all depths, with sharp steps and smooth ones.
    {.is_symmetric = true,
     .least_depth = 2,
     .depth = 8,
     .log2_thresholds = 8,
     .root_columns = 1.8,
     .penalty = 2,
     .rate = 0.03,
     .trees = 1000},
    // Deep trees that try one random threshold, as extra trees do. They act as near neighbours do.
    {.least_depth = 10,
     .depth = 10,
     .log2_thresholds = 0,
     .root_columns = 1.3,
     .penalty = 1,
     .rate = 0.03,
     .trees = 400},
    // Shallow trees, whose sum is nearly additive.
    {.is_symmetric = true,
     .least_depth = 1,
     .depth = 2,
     .log2_thresholds = 8,
     .root_columns = 1.3,
     .penalty = 3,
     .rate = 0.06,
     .trees = 1000}};

// A large table has the rows for deeper trees and longer steps, and no time for as many.
TreeSettings bagged_trees_settings(const Data *data, size_t variant, size_t seed) {
    TreeSettings settings = VARIANTS[variant];
    settings.stops_early = settings.raises_rate = true;
    settings.seed = seed;
    settings.bins = MOST_BINS;
    settings.column_share = NAN;
    settings.row_share = data->n < HUGE_TABLE ? 0.7 : 0.5;
    if (data->n >= LARGE_TABLE) {
        settings.rate *= 1.5;
        settings.trees = settings.trees * 2 / 3;
        settings.least_depth += 2;
        settings.depth += 2;
    }
    return settings;
}
