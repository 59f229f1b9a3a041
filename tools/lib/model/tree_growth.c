// A split's gain is that of a Newton step in each half (Chen and Guestrin 2016): G² / (H + λ)
// summed over the halves, less that of the whole. The nodes of a level share one split, which tries
// only some columns, and on each only some thresholds. That is quicker, and the sum of many such
// trees is smoother.
#include "model/tree_growth.h"

#include "base/memory.h"
#include "numeric/array.h"

#include <string.h>

enum {
    CELLS = MOST_BINS + 1, // of a histogram
    COLUMNS_AT_ONCE = 4,   // whose histograms are filled in one pass over the rows
    // A small node tries fewer thresholds, so that trying them costs no more than its histogram.
    ROWS_PER_THRESHOLD = 8,
    FEWEST_THRESHOLDS = 6,
    // They are evenly spaced, from a random start. Each tree draws the logarithm of their number.
    LOG2_THRESHOLDS = 8,
};

// If no share of the columns is given, a split tries this many times their square root.
static const double ROOT_COLUMNS = 1.8;

// A leaf that may yet be split. Its rows are a stretch of one of the two samples.
typedef struct {
    size_t node, sample, first, count;
    SplitSums total;
} OpenLeaf;

// A column that is being tried. A bin's cell in the histogram is (bin × scale + shift) / CELLS.
typedef struct {
    const uint8_t *bin;
    int scale, shift;
    size_t column, cells;
} Candidate;

typedef struct {
    float gain;
    TreeNode node;
} Split;

struct Grower {
    const BinnedRows *rows;
    const ColumnShape *shapes;
    const TreeSettings *settings;
    QuickRandom *random;
    TreeSample samples[2];            // a split deals a leaf's rows from one into the other
    size_t column_count, *columns;    // those that vary, in the order of the last draw
    size_t tried_columns, thresholds; // for each split of this tree
    OpenLeaf *open, *next_open;
    size_t next_count, most_nodes, node_count;
    TreeNode *nodes;
    uint16_t *parents;
    uint64_t *cells; // room for add_rows
    SplitSums histograms[COLUMNS_AT_ONCE][CELLS];
    float gains[COLUMNS_AT_ONCE][CELLS]; // of sending right a cell, and if ordered all after it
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
    Grower *grower = allocate_aligned(1, sizeof *grower);
    *grower = (Grower){.rows = rows,
                       .shapes = shapes,
                       .settings = settings,
                       .random = random,
                       .columns = NEW(size_t, rows->columns),
                       .open = allocate_aligned(most_nodes, sizeof(OpenLeaf)),
                       .next_open = allocate_aligned(most_nodes, sizeof(OpenLeaf)),
                       .most_nodes = most_nodes,
                       .cells = NEW(uint64_t, rows->rows + 2),
                       .nodes = NEW(TreeNode, most_nodes),
                       .parents = NEW(uint16_t, most_nodes)};
    for (size_t d = 0; d < rows->columns; d++)
        if (shapes[d].bins > 1)
            grower->columns[grower->column_count++] = d;
    grower->tried_columns = columns_to_try(settings, grower->column_count);
    for (size_t s = 0; s < LENGTH(grower->samples); s++)
        grower->samples[s] = (TreeSample){.rows = NEW(uint32_t, rows->rows),
                                          .sums = allocate_aligned(rows->rows, sizeof(SplitSums))};
    return grower;
}

void grower_free(Grower *grower) {
    for (size_t s = 0; s < LENGTH(grower->samples); s++) {
        FREE(grower->samples[s].rows);
        FREE(grower->samples[s].sums);
    }
    FREE(grower->columns);
    FREE(grower->cells);
    FREE(grower->open);
    FREE(grower->next_open);
    FREE(grower->nodes);
    FREE(grower->parents);
    FREE(grower);
}

TreeSample grower_sample(const Grower *grower) {
    return grower->samples[0];
}

typedef struct {
    int low, high;
} BinRange;

// The bins of an ordered column that the splits above a node let through to it.
static BinRange range_at(const Grower *grower, size_t node, size_t column) {
    BinRange range = {.low = 0, .high = (int)grower->shapes[column].bins - 1};
    for (; node > 0; node = grower->parents[node]) {
        const TreeNode parent = grower->nodes[grower->parents[node]];
        if (parent.column != column)
            continue;
        if (node == parent.left && parent.low <= range.high)
            range.high = parent.low - 1;
        else if (node != parent.left && parent.low > range.low)
            range.low = parent.low;
    }
    return range;
}

static int cell_of(const Candidate *candidate, int bin) {
    return (int)((unsigned)(bin * candidate->scale + candidate->shift) / CELLS);
}

static Candidate candidate_at(Grower *grower, size_t node, size_t column, size_t thresholds) {
    Candidate candidate = {.bin = grower->rows->bin + column * grower->rows->rows,
                           .scale = CELLS,
                           .column = column,
                           .cells = grower->shapes[column].bins};
    if (grower->shapes[column].is_nominal)
        return candidate;
    const BinRange range = range_at(grower, node, column);
    const int width = range.high - range.low;
    if (width > (int)thresholds)
        candidate.scale = CELLS * (int)thresholds / width;
    candidate.shift = (int)quick_below(grower->random, CELLS) - range.low * candidate.scale;
    candidate.cells = (size_t)cell_of(&candidate, range.high) + 1;
    return candidate;
}

// A processor may hold a load back until the addresses of all earlier stores are known. So each
// row's cells are found first, as the high bytes of four 16-bit lanes, and fetched two rows ahead.
static inline __attribute__((always_inline)) void
add_rows(Grower *grower, const OpenLeaf *leaf, const Candidate *candidates, size_t count) {
    enum { LANE = 16, BYTE = 8 };
    const uint32_t *rows = grower->samples[leaf->sample].rows + leaf->first;
    const SplitSums *sums = grower->samples[leaf->sample].sums + leaf->first;
    const uint8_t *bins[COLUMNS_AT_ONCE];
    uint64_t scales[COLUMNS_AT_ONCE], shifts = 0, *cells = grower->cells;
    for (size_t j = 0; j < count; j++) {
        bins[j] = candidates[j].bin;
        scales[j] = (uint64_t)candidates[j].scale << (LANE * j);
        shifts += (uint64_t)candidates[j].shift << (LANE * j);
    }
    const size_t end = leaf->count;
    for (size_t k = 0; k < end; k++) {
        uint64_t own = shifts;
#pragma GCC unroll 4
        for (size_t j = 0; j < count; j++)
            own += bins[j][rows[k]] * scales[j];
        cells[k] = own;
    }
    uint64_t own = cells[0], next = cells[1];
    for (size_t k = 0; k < end; k++) {
        const uint64_t after_next = cells[k + 2];
        const SplitSums sum = sums[k];
#pragma GCC unroll 4
        for (size_t j = 0; j < count; j++)
            grower->histograms[j][(own >> (LANE * j + BYTE)) % CELLS] += sum;
        own = next;
        next = after_next;
    }
}

// Each count gets a loop of its own, with the columns unrolled.
static void fill_histograms(Grower *grower, const OpenLeaf *leaf, const Candidate *candidates,
                            size_t count) {
    for (size_t j = 0; j < count; j++)
        memset(grower->histograms[j], 0, candidates[j].cells * sizeof(SplitSums));
    if (count == 1)
        add_rows(grower, leaf, candidates, 1);
    else if (count == 2)
        add_rows(grower, leaf, candidates, 2);
    else if (count == 3)
        add_rows(grower, leaf, candidates, 3);
    else
        add_rows(grower, leaf, candidates, COLUMNS_AT_ONCE);
}

static float newton_gain(SplitSums sum) {
    const SplitSums squares = sum * sum;
    return (squares[1] + squares[2] + squares[3]) / (sum[CURVATURE] + LEAF_PENALTY);
}

// Rounding leaves an empty half with a little of the whole's curvature.
static float least_curvature(const Grower *grower, const OpenLeaf *leaf) {
    const float rounding = 1e-5F * leaf->total[CURVATURE],
                asked = (float)grower->settings->min_leaf;
    return asked > rounding ? asked : rounding;
}

static void add_gains(const Grower *grower, const OpenLeaf *leaf, const Candidate *candidate,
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

static TreeNode split_at(const Grower *grower, const Candidate *candidate, int cell) {
    const int low = (cell * CELLS - candidate->shift + candidate->scale - 1) / candidate->scale;
    const bool is_nominal = grower->shapes[candidate->column].is_nominal;
    return (TreeNode){.column = (uint32_t)candidate->column,
                      .low = (uint8_t)low,
                      .span = (uint8_t)(is_nominal ? 0 : MOST_BINS - 1 - low)};
}

static void try_candidates(Grower *grower, const OpenLeaf *leaves, size_t leaf_count,
                           const Candidate *candidates, size_t count, Split *best) {
    for (size_t j = 0; j < count; j++) {
        memset(grower->gains[j], 0, candidates[j].cells * sizeof(float));
    }
    for (const OpenLeaf *leaf = leaves; leaf < leaves + leaf_count; leaf++) {
        fill_histograms(grower, leaf, candidates, count);
        for (size_t j = 0; j < count; j++)
            add_gains(grower, leaf, &candidates[j], grower->histograms[j], grower->gains[j]);
    }
    for (size_t j = 0; j < count; j++) {
        const float *gains = grower->gains[j];
        size_t top = 0;
        float gain = gains[0];
        for (size_t cell = 1; cell < candidates[j].cells; cell++) {
            top = gains[cell] > gain ? cell : top;
            gain = gains[cell] > gain ? gains[cell] : gain;
        }
        if (gain > best->gain)
            *best = (Split){.gain = gain, .node = split_at(grower, &candidates[j], (int)top)};
    }
}

// The next step of a Fisher–Yates shuffle.
static size_t draw_column(Grower *grower, size_t drawn) {
    size_t *columns = grower->columns;
    const size_t pick = drawn + quick_below(grower->random, grower->column_count - drawn);
    const size_t column = columns[pick];
    columns[pick] = columns[drawn];
    return columns[drawn] = column;
}

// The one split that gains most over all these leaves. Its gain is 0 if there is none.
static Split best_split(Grower *grower, const OpenLeaf *leaves, size_t leaf_count) {
    const size_t columns = grower->column_count, node = leaf_count == 1 ? leaves->node : 0;
    size_t rows = 0;
    for (size_t k = 0; k < leaf_count; k++)
        rows += leaves[k].count;
    const size_t thresholds = min_size(
        grower->thresholds, max_size(rows / leaf_count / ROWS_PER_THRESHOLD, FEWEST_THRESHOLDS));
    size_t wanted = grower->tried_columns;
    Split best = {0};
    for (size_t drawn = 0; wanted > 0 && drawn < columns;) {
        Candidate candidates[COLUMNS_AT_ONCE];
        size_t count = 0;
        while (count < min_size(wanted, COLUMNS_AT_ONCE) && drawn < columns) {
            candidates[count] =
                candidate_at(grower, node, draw_column(grower, drawn++), thresholds);
            count += candidates[count].cells > 1;
        }
        if (count > 0)
            try_candidates(grower, leaves, leaf_count, candidates, count, &best);
        wanted -= count;
    }
    return best;
}

// Deals the rows into the other sample, the left half from the front and the right from the back.
// Each row is written to both ends, which is quicker than a branch that cannot be predicted.
static void deal_rows(const Grower *grower, const OpenLeaf *leaf, TreeNode split,
                      OpenLeaf *halves) {
    const TreeSample from = grower->samples[leaf->sample], to = grower->samples[!leaf->sample];
    const uint8_t *bin = grower->rows->bin + split.column * grower->rows->rows;
    const size_t end = leaf->first + leaf->count;
    size_t front = leaf->first, back = end - 1;
    for (size_t k = leaf->first; k < end; k++) {
        const uint32_t row = from.rows[k];
        const SplitSums own = from.sums[k];
        const size_t is_right = goes_right(split, bin[row]);
        to.rows[front] = to.rows[back] = row;
        to.sums[front] = to.sums[back] = own;
        front += 1 - is_right;
        back -= is_right;
    }
    halves[0] =
        (OpenLeaf){.sample = !leaf->sample, .first = leaf->first, .count = front - leaf->first};
    halves[1] = (OpenLeaf){.sample = !leaf->sample, .first = front, .count = end - front};
}

static SplitSums total_of(const Grower *grower, const OpenLeaf *leaf) {
    const SplitSums *sums = grower->samples[leaf->sample].sums + leaf->first;
    SplitSums even = {0}, odd = {0};
    for (size_t k = 0; k + 1 < leaf->count; k += 2) {
        even += sums[k];
        odd += sums[k + 1];
    }
    return leaf->count % 2 ? even + odd + sums[leaf->count - 1] : even + odd;
}

static void keep_open(Grower *grower, const OpenLeaf *leaf) {
    if (leaf->count > 1 && leaf->total[CURVATURE] >= 2 * grower->settings->min_leaf &&
        leaf->total[CURVATURE] > 0)
        grower->next_open[grower->next_count++] = *leaf;
}

// A leaf that the split does not suit stays open, for the next level's.
static void split_leaf(Grower *grower, const OpenLeaf *leaf, Split split) {
    if (!(split.gain > 0) || grower->node_count + 2 > grower->most_nodes) {
        keep_open(grower, leaf);
        return;
    }
    OpenLeaf halves[2];
    deal_rows(grower, leaf, split.node, halves);
    for (size_t side = 0; side < 2; side++) {
        halves[side].total = total_of(grower, &halves[side]);
        if (halves[side].total[CURVATURE] < least_curvature(grower, leaf)) {
            keep_open(grower, leaf);
            return;
        }
    }
    split.node.left = (uint16_t)grower->node_count;
    grower->nodes[leaf->node] = split.node;
    for (size_t side = 0; side < 2; side++) {
        const size_t node = halves[side].node = grower->node_count++;
        grower->nodes[node] = leaf_node(node);
        grower->parents[node] = (uint16_t)leaf->node;
        keep_open(grower, &halves[side]);
    }
}

static void grow_level(Grower *grower) {
    OpenLeaf *open = grower->next_open;
    const size_t count = grower->next_count;
    grower->next_open = grower->open;
    grower->open = open;
    grower->next_count = 0;
    const Split split = count > 0 ? best_split(grower, open, count) : (Split){0};
    for (size_t k = 0; k < count; k++)
        split_leaf(grower, &open[k], split);
}

DecisionTree grow_tree(Grower *grower, size_t count) {
    const TreeSettings *settings = grower->settings;
    const size_t depths = settings->depth - min_size(settings->least_depth, settings->depth) + 1;
    const size_t levels = settings->depth - quick_below(grower->random, depths);
    grower->thresholds = (size_t)1 << quick_below(grower->random, LOG2_THRESHOLDS + 1);
    OpenLeaf root = {.count = count};
    root.total = total_of(grower, &root);
    grower->nodes[0] = leaf_node(0);
    grower->node_count = 1;
    grower->next_count = 0;
    keep_open(grower, &root);
    size_t depth = 0;
    for (size_t level = 0; level < levels; level++) {
        const size_t before = grower->node_count;
        grow_level(grower);
        depth += grower->node_count > before;
    }
    return (DecisionTree){.count = grower->node_count,
                          .depth = depth,
                          .nodes = COPY(TreeNode, grower->nodes, grower->node_count)};
}
