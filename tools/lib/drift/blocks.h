// What a permutation moves whole: rows, groups or stretches of time. Many rows or groups are
// bundled at random, which leaves them as exchangeable as they were, and keeps the time linear.
#pragma once

#include "drift/pool.h"
#include "numeric/array.h"
#include "numeric/matrix.h"
#include "numeric/random.h"

typedef struct {
    size_t count, of_side[SIDES]; // the old come first
    RowsByCode sorted; // the pool's rows; after the last block's come those that are in none
} Blocks;

Blocks blocks_new(const Pool *pool, Random *random);
void blocks_free(Blocks *blocks);

// A row for each block. In the first column its side is as it was found, and in the others
// shuffled. A column's product with the blocks' sums is the difference of the sides' means, times
// `scale`.
typedef struct {
    Matrix weights;
    double scale; // of the first column: one over the standard error, for rows of variance 1
} Contrasts;

Contrasts contrasts_new(const Blocks *blocks, size_t permutations, Random *random);
