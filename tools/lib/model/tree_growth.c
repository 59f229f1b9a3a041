// A split's gain is that of a Newton step in each half (Chen and Guestrin 2016): G² / (H + λ)
// summed over the halves, less that of the whole. The nodes of a level share one split, which tries
// only some columns, and on each only some thresholds. That is quicker, and the sum of many such
// trees is smoother.
#include "model/tree_growth.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "numeric/array.h"

#include <float.h>
#include <string.h>

enum {
    CELLS = MOST_BINS + 1, // of a histogram
    FEWEST_SHARED = 4000,  // rows of a sample whose columns are worth a job each
    // A small node tries fewer thresholds, so that trying them costs no more than its histogram.
    ROWS_PER_THRESHOLD = 8,
    FEWEST_THRESHOLDS = 6,
    // They are evenly spaced, from a random start. Each tree draws the logarithm of their number.
    LOG2_THRESHOLDS = 8,
};

// If no share of the columns is given, a split tries this many times their square root.
static const double ROOT_COLUMNS = 1.8;

typedef struct {
    size_t node;
    SplitSums total;
} Leaf;

// A column that is being tried. A bin's cell in a leaf's histogram is (bin × scale + shift) /
// CELLS.
typedef struct {
    size_t column, cells;
    int scale, shift;
    SplitSums *histograms; // one for each leaf
    size_t best_cell;      // to send right, and if the column is ordered all after it
    float gain;
} Candidate;

struct Grower {
    const BinnedRows *rows;
    const ColumnShape *shapes;
    const TreeSettings *settings;
    QuickRandom *random;
    size_t column_count, *columns;    // those that vary, in the order of the last draw
    size_t tried_columns, thresholds; // for each split of this tree
    Candidate *candidates;

    TreeSample sample;
    size_t sample_size;
    uint16_t *leaf_of;    // each of its rows
    uint8_t *sample_bins; // laid out as those of all the rows
    bool *is_gathered;    // whether each column's are there yet

    size_t leaf_count, most_nodes, node_count;
    Leaf *leaves;
    uint16_t *right_leaf; // where the rows of each go if they go right
    TreeNode *nodes;
};

static size_t columns_to_try(const TreeSettings *settings, size_t columns) {
    const double wanted = isnan(settings->column_share) ? ROOT_COLUMNS * sqrt((double)columns)
                                                        : settings->column_share * (double)columns;
    return max_size((size_t)lrint(wanted), 1);
}

Grower *grower_new(const BinnedRows *rows, const ColumnShape *shapes, const TreeSettings *settings,
                   QuickRandom *random) {
    const size_t leaves = min_size(rows->rows, (size_t)1 << settings->depth);
    const size_t most_nodes = min_size(2 * leaves, MOST_NODES);
    Grower *grower = NEW(Grower, 1);
    *grower = (Grower){.rows = rows,
                       .shapes = shapes,
                       .settings = settings,
                       .random = random,
                       .columns = NEW(size_t, rows->columns),
                       .candidates = NEW(Candidate, rows->columns),
                       .sample = {.rows = NEW(uint32_t, rows->rows),
                                  .sums = allocate_uncleared(rows->rows, sizeof(SplitSums))},
                       .leaf_of = NEW(uint16_t, rows->rows),
                       .sample_bins = NEW(uint8_t, rows->rows * rows->columns),
                       .is_gathered = NEW(bool, rows->columns),
                       .most_nodes = most_nodes,
                       .leaves = allocate_aligned(most_nodes, sizeof(Leaf)),
                       .right_leaf = NEW(uint16_t, most_nodes),
                       .nodes = NEW(TreeNode, most_nodes)};
    for (size_t d = 0; d < rows->columns; d++)
        if (shapes[d].bins > 1)
            grower->columns[grower->column_count++] = d;
    grower->tried_columns = columns_to_try(settings, grower->column_count);
    return grower;
}

void grower_free(Grower *grower) {
    FREE(grower->columns);
    FREE(grower->candidates);
    FREE(grower->sample.rows);
    FREE(grower->sample.sums);
    FREE(grower->leaf_of);
    FREE(grower->sample_bins);
    FREE(grower->is_gathered);
    FREE(grower->leaves);
    FREE(grower->right_leaf);
    FREE(grower->nodes);
    FREE(grower);
}

TreeSample grower_sample(const Grower *grower) {
    return grower->sample;
}

static Candidate candidate_for(Grower *grower, size_t column, size_t thresholds) {
    const ColumnShape shape = grower->shapes[column];
    Candidate candidate = {.column = column, .cells = shape.bins, .scale = CELLS};
    if (shape.is_nominal)
        return candidate;
    const int last = (int)shape.bins - 1;
    if (last > (int)thresholds)
        candidate.scale = CELLS * (int)thresholds / last;
    candidate.shift = (int)quick_below(grower->random, CELLS);
    candidate.cells = (size_t)(last * candidate.scale + candidate.shift) / CELLS + 1;
    return candidate;
}

static const uint8_t *bins_of_sample(const Grower *grower, size_t column) {
    const size_t first = column * grower->rows->rows, count = grower->sample_size;
    const uint8_t *all = grower->rows->bin + first;
    const uint32_t *rows = grower->sample.rows;
    uint8_t *own = grower->sample_bins + first;
    if (!grower->is_gathered[column])
#pragma omp simd
        for (size_t k = 0; k < count; k++)
            own[k] = all[rows[k]];
    grower->is_gathered[column] = true;
    return own;
}

// A processor may hold a load back until the addresses of all earlier stores are known. So the
// rows' places are found first, and several are loaded before any is used.
static void fill_histograms(const Grower *grower, const Candidate *candidate) {
    enum { BLOCK = 512, ABREAST = 8 };
    const uint8_t *bin = bins_of_sample(grower, candidate->column);
    const uint16_t scale = (uint16_t)candidate->scale, shift = (uint16_t)candidate->shift,
                   cells = (uint16_t)candidate->cells;
    SplitSums *histograms = candidate->histograms;
    for (size_t first = 0; first < grower->sample_size; first += BLOCK, bin += BLOCK) {
        const size_t count = min_size(BLOCK, grower->sample_size - first);
        const uint16_t *leaf = grower->leaf_of + first;
        const SplitSums *sums = grower->sample.sums + first;
        uint32_t place[BLOCK];
#pragma omp simd
        for (size_t k = 0; k < count; k++)
            place[k] = (uint32_t)leaf[k] * cells + (uint16_t)(bin[k] * scale + shift) / CELLS;
        size_t k = 0;
        for (; k + ABREAST <= count; k += ABREAST) {
            SplitSums *cell[ABREAST];
#pragma GCC unroll 8
            for (size_t j = 0; j < ABREAST; j++)
                cell[j] = histograms + place[k + j];
#pragma GCC unroll 8
            for (size_t j = 0; j < ABREAST; j++)
                *cell[j] += sums[k + j];
        }
        for (; k < count; k++)
            histograms[place[k]] += sums[k];
    }
}

static float newton_gain(SplitSums sum) {
    const SplitSums squares = sum * sum;
    return (squares[1] + squares[2] + squares[3]) / (sum[CURVATURE] + LEAF_PENALTY);
}

// Rounding leaves an empty half with a little of the whole's curvature.
static float least_curvature(const Grower *grower, const Leaf *leaf) {
    const float rounding = 1e-5F * leaf->total[CURVATURE] + FLT_MIN,
                asked = (float)grower->settings->min_leaf;
    return asked > rounding ? asked : rounding;
}

static void add_gains(const Grower *grower, const Leaf *leaf, const Candidate *candidate,
                      const SplitSums *histogram, float *gains) {
    const float least = least_curvature(grower, leaf);
    const float unsplit = newton_gain(leaf->total);
    const bool is_nominal = grower->shapes[candidate->column].is_nominal;
    SplitSums right = {0};
    for (size_t k = 1; k < candidate->cells; k++) {
        const size_t cell = candidate->cells - k - is_nominal;
        right = is_nominal ? histogram[cell] : right + histogram[cell];
        const SplitSums left = leaf->total - right;
        if (left[CURVATURE] >= least && right[CURVATURE] >= least)
            gains[cell] += newton_gain(left) + newton_gain(right) - unsplit;
    }
}

static void try_candidate(void *context, size_t number) {
    const Grower *grower = context;
    Candidate *candidate = grower->candidates + number;
    const size_t cells = candidate->cells;
    memset(candidate->histograms, 0, grower->leaf_count * cells * sizeof(SplitSums));
    fill_histograms(grower, candidate);
    float gains[CELLS];
    memset(gains, 0, cells * sizeof *gains);
    for (size_t k = 0; k < grower->leaf_count; k++)
        add_gains(grower, grower->leaves + k, candidate, candidate->histograms + k * cells, gains);
    size_t best = 0;
    for (size_t cell = 1; cell < cells; cell++)
        best = gains[cell] > gains[best] ? cell : best;
    candidate->best_cell = best;
    candidate->gain = gains[best];
}

// The next step of a Fisher–Yates shuffle.
static size_t draw_column(Grower *grower, size_t drawn) {
    size_t *columns = grower->columns;
    const size_t pick = drawn + quick_below(grower->random, grower->column_count - drawn);
    const size_t column = columns[pick];
    columns[pick] = columns[drawn];
    return columns[drawn] = column;
}

static size_t draw_candidates(Grower *grower) {
    const size_t affordable = grower->sample_size / grower->leaf_count / ROWS_PER_THRESHOLD;
    const size_t thresholds = min_size(grower->thresholds, max_size(affordable, FEWEST_THRESHOLDS));
    size_t count = 0;
    for (size_t drawn = 0; count < grower->tried_columns && drawn < grower->column_count; drawn++) {
        grower->candidates[count] = candidate_for(grower, draw_column(grower, drawn), thresholds);
        count += grower->candidates[count].cells > 1;
    }
    return count;
}

static TreeNode split_of(const Grower *grower, const Candidate *candidate) {
    const int low = ((int)candidate->best_cell * CELLS - candidate->shift + candidate->scale - 1) /
                    candidate->scale;
    const bool is_nominal = grower->shapes[candidate->column].is_nominal;
    return (TreeNode){.column = (uint32_t)candidate->column,
                      .low = (uint8_t)low,
                      .span = (uint8_t)(is_nominal ? 0 : MOST_BINS - 1 - low)};
}

// The left half takes the leaf's place. A leaf that the split does not suit waits for the next.
static void split_leaf(Grower *grower, size_t k, const Candidate *candidate, TreeNode split) {
    const bool is_nominal = grower->shapes[candidate->column].is_nominal;
    const size_t best = candidate->best_cell, left = grower->node_count;
    SplitSums halves[2] = {0};
    for (size_t cell = 0; cell < candidate->cells; cell++)
        halves[is_nominal ? cell == best : cell >= best] +=
            candidate->histograms[k * candidate->cells + cell];
    Leaf *leaf = grower->leaves + k;
    const float least = least_curvature(grower, leaf);
    grower->right_leaf[k] = (uint16_t)k;
    if (halves[0][CURVATURE] < least || halves[1][CURVATURE] < least ||
        left + 2 > grower->most_nodes)
        return;
    split.left = (uint16_t)left;
    grower->nodes[leaf->node] = split;
    for (; grower->node_count < left + 2; grower->node_count++)
        grower->nodes[grower->node_count] = leaf_node(grower->node_count);
    *leaf = (Leaf){.node = left, .total = halves[0]};
    grower->right_leaf[k] = (uint16_t)grower->leaf_count;
    grower->leaves[grower->leaf_count++] = (Leaf){.node = left + 1, .total = halves[1]};
}

static void move_rows(const Grower *grower, TreeNode split) {
    const uint8_t *bin = bins_of_sample(grower, split.column);
    const uint16_t *right_leaf = grower->right_leaf;
    uint16_t *leaf = grower->leaf_of;
    const size_t count = grower->sample_size;
#pragma omp simd
    for (size_t k = 0; k < count; k++)
        leaf[k] ^= (uint16_t)((leaf[k] ^ right_leaf[leaf[k]]) & -goes_right(split, bin[k]));
}

// Takes the one split that gains most over all the leaves, if any does.
static void grow_level(Grower *grower, bool is_last) {
    const size_t count = draw_candidates(grower), leaves = grower->leaf_count;
    Candidate *candidates = grower->candidates;
    size_t cells = 0;
    for (size_t j = 0; j < count; j++)
        cells += candidates[j].cells;
    SplitSums *room = allocate_uncleared(leaves * cells, sizeof *room);
    for (size_t j = 0, used = 0; j < count; used += leaves * candidates[j++].cells)
        candidates[j].histograms = room + used;
    parallel_for(try_candidate, grower, count, grower->sample_size >= FEWEST_SHARED);
    const Candidate *best = NULL;
    for (size_t j = 0; j < count; j++)
        if (candidates[j].gain > (best ? best->gain : 0))
            best = candidates + j;
    if (best) {
        const TreeNode split = split_of(grower, best);
        for (size_t k = 0; k < leaves; k++)
            split_leaf(grower, k, best, split);
        if (!is_last)
            move_rows(grower, split);
    }
    FREE(room);
}

static void plant_root(Grower *grower, size_t count) {
    enum { STRANDS = 4 };
    SplitSums sums[STRANDS] = {0};
    for (size_t k = 0; k < count; k++)
        sums[k % STRANDS] += grower->sample.sums[k];
    *grower->leaves = (Leaf){.total = sums[0] + sums[1] + sums[2] + sums[3]};
    *grower->nodes = leaf_node(0);
    grower->leaf_count = grower->node_count = 1;
    grower->sample_size = count;
    memset(grower->leaf_of, 0, count * sizeof *grower->leaf_of);
    memset(grower->is_gathered, 0, grower->rows->columns * sizeof *grower->is_gathered);
}

DecisionTree grow_tree(Grower *grower, size_t count) {
    const TreeSettings *settings = grower->settings;
    const size_t depths = settings->depth - min_size(settings->least_depth, settings->depth) + 1;
    const size_t levels = settings->depth - quick_below(grower->random, depths);
    grower->thresholds = (size_t)1 << quick_below(grower->random, LOG2_THRESHOLDS + 1);
    plant_root(grower, count);
    size_t depth = 0;
    for (size_t level = 1; level <= levels; level++) {
        const size_t before = grower->node_count;
        grow_level(grower, level == levels);
        depth += grower->node_count > before;
    }
    return (DecisionTree){.count = grower->node_count,
                          .depth = depth,
                          .nodes = COPY(TreeNode, grower->nodes, grower->node_count)};
}
