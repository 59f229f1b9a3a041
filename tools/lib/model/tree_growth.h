// Choosing a tree's splits, level by level, from histograms of the rows' gradients.
#pragma once

#include "model/decision_tree.h"
#include "model/tree_settings.h"
#include "numeric/quick_random.h"

enum { LEAF_PENALTY = 2 }; // λ, on the square of a leaf's value, in the units of `min_leaf`

// What a row, or a sum of rows, brings to a split: the loss's curvature, and then up to three
// gradients. One instruction adds two of them.
enum { CURVATURE, FIRST_GRADIENT, SPLIT_GRADIENTS = 3 };
typedef float SplitSums __attribute__((vector_size(4 * sizeof(float))));

// The rows that one tree is grown on, in rising order.
typedef struct {
    uint32_t *rows;
    SplitSums *sums;
} TreeSample;

typedef struct Grower Grower;

// It borrows its arguments, and has room for a sample of all the rows.
Grower *grower_new(const BinnedRows *rows, const ColumnShape *shapes, const TreeSettings *settings,
                   QuickRandom *random);
void grower_free(Grower *grower);

TreeSample grower_sample(const Grower *grower); // for the caller to fill before each tree
// From the first `count` rows of the sample. The leaves have no values yet.
DecisionTree grow_tree(Grower *grower, size_t count);
