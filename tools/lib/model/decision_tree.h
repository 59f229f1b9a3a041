// One decision tree on binned columns: what it gives a row, and its saved form.
#pragma once

#include "base/archive.h"

enum {
    MOST_BINS = UINT8_MAX,
    NO_BIN = MOST_BINS, // which no row is in
    MOST_NODES = UINT16_MAX,
    MOST_LEVELS = 30, // of splits
    MOST_STEPS = 511  // of a leaf's value, to either side of 0
};

// Rows by column: the bin of row i in column d is bin[d * rows + i].
typedef struct {
    size_t rows, columns;
    uint8_t *bin;
} BinnedRows;

// The bins of an ordered column are split at a threshold. Those of a nominal one are levels, and a
// split picks one out; its last bin holds the rare and the unseen, and is never picked.
typedef struct {
    size_t bins;
    bool is_nominal;
} ColumnShape;

// A row goes to the node after `left` if its bin is from `low` to `low + span`, and else to `left`.
// A leaf sends every row to itself, so that all rows can take the same number of steps.
typedef struct {
    uint32_t column;
    uint16_t left;
    uint8_t low, span;
} TreeNode;

// The leaves' values are whole numbers of a unit, which keeps a saved tree short. Later trees make
// up for the rounding.
typedef struct {
    size_t count, depth;
    TreeNode *nodes; // a parent comes before its children
    int16_t *steps;  // a leaf's value for each node and output
    double unit;
} DecisionTree;

static inline TreeNode leaf_node(size_t place) {
    return (TreeNode){.left = (uint16_t)place, .low = NO_BIN};
}

static inline bool is_leaf(TreeNode node) {
    return node.low == NO_BIN;
}

static inline bool goes_right(TreeNode node, uint8_t bin) {
    return (uint8_t)(bin - node.low) <= node.span;
}

void tree_find_leaves(const DecisionTree *tree, const BinnedRows *rows, uint16_t *leaves);
// Takes `outputs` values for each node, of which only the leaves' count.
void tree_set_values(DecisionTree *tree, const double *values, size_t outputs);
void tree_add_values(const DecisionTree *tree, const uint16_t *leaves, size_t rows, size_t outputs,
                     double *scores);

void tree_store(Archive *file, DecisionTree *tree, size_t columns, size_t outputs);
void tree_free(DecisionTree *tree);
