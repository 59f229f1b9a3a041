// The defaults of a bag of trees. They were chosen by held-out error within tables' train rows.
#include "model/bagged_trees.h"

enum { LARGE_TABLE = 8000, HUGE_TABLE = 25000 }; // in rows

// A large table has the rows for deeper trees and longer steps, and no time for as many.
TreeSettings bagged_trees_settings(const Data *data, size_t seed) {
    const bool is_large = data->n >= LARGE_TABLE;
    return (TreeSettings){.stops_early = true,
                          .trees = is_large ? 666 : 1000,
                          .least_depth = is_large ? 4 : 2,
                          .depth = is_large ? 10 : 8,
                          .rate = is_large ? 0.045 : 0.03,
                          .row_share = data->n < HUGE_TABLE ? 0.7 : 0.5,
                          .column_share = NAN,
                          .bins = MOST_BINS,
                          .seed = seed};
}
