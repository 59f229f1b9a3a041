#include "model/decision_tree.h"

#include "base/memory.h"
#include "base/packed.h"

#include <math.h>
#include <string.h>

// Eight rows go down together, so that the processor need not wait for each one's next node.
enum { ABREAST = 8 };

static inline __attribute__((always_inline)) void descend_abreast(const DecisionTree *tree,
                                                                  const uint8_t *bin, size_t stride,
                                                                  size_t levels, size_t count,
                                                                  uint16_t *nodes) {
    size_t at[ABREAST];
#pragma GCC unroll 8
    for (size_t k = 0; k < count; k++)
        at[k] = nodes[k];
    for (size_t level = 0; level < levels; level++) {
#pragma GCC unroll 8
        for (size_t k = 0; k < count; k++) {
            const TreeNode *node = &tree->nodes[at[k]];
            at[k] = (size_t)node->left + goes_right(*node, bin[node->column * stride + k]);
        }
    }
#pragma GCC unroll 8
    for (size_t k = 0; k < count; k++)
        nodes[k] = (uint16_t)at[k];
}

static void descend(const DecisionTree *tree, const BinnedRows *rows, size_t levels,
                    uint16_t *nodes) {
    size_t i = 0;
    for (; i + ABREAST <= rows->rows; i += ABREAST)
        descend_abreast(tree, rows->bin + i, rows->rows, levels, ABREAST, nodes + i);
    for (; i < rows->rows; i++)
        descend_abreast(tree, rows->bin + i, rows->rows, levels, 1, nodes + i);
}

// A symmetric tree has few distinct splits, and every row is asked the first eight. The answers are
// the bits of a byte, so a vector holds many rows, and a table gives the node that each byte leads
// to.
enum { MOST_QUESTIONS = 8, ANSWERS = 1 << MOST_QUESTIONS };

typedef struct {
    size_t count, levels_left; // the latter is the most that a row may have to descend afterwards
    TreeNode splits[MOST_QUESTIONS];
    uint16_t node[ANSWERS];
} Questions;

static bool is_same_split(TreeNode a, TreeNode b) {
    return a.column == b.column && a.low == b.low && a.span == b.span;
}

// The bit of a split's answer, or 0 if there is no room to ask it.
static size_t bit_of(Questions *questions, TreeNode split) {
    size_t q = 0;
    while (q < questions->count && !is_same_split(questions->splits[q], split))
        q++;
    if (q == MOST_QUESTIONS)
        return 0;
    questions->splits[q] = split;
    questions->count = max_size(questions->count, q + 1);
    return (size_t)1 << q;
}

// Fills the table below a node, which the `answers` to the questions `asked` lead to.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree.
static void list_questions(const DecisionTree *tree, size_t at, size_t level, size_t asked,
                           size_t answers, Questions *questions) {
    const TreeNode node = tree->nodes[at];
    const size_t bit = is_leaf(node) ? 0 : bit_of(questions, node);
    if (bit != 0) {
        if (!(answers & bit))
            list_questions(tree, node.left, level + 1, asked | bit, answers, questions);
        if (!(asked & ~answers & bit))
            list_questions(tree, node.left + 1U, level + 1, asked | bit, answers | bit, questions);
        return;
    }
    const size_t open = ~asked % ANSWERS;
    for (size_t others = open;; others = (others - 1) & open) {
        questions->node[answers | others] = (uint16_t)at;
        if (others == 0)
            break;
    }
    if (!is_leaf(node))
        questions->levels_left = max_size(questions->levels_left, tree->depth - level);
}

static void ask_questions(const Questions *questions, const BinnedRows *rows, uint16_t *leaves) {
    enum { BLOCK = 1024 };
    for (size_t first = 0; first < rows->rows; first += BLOCK) {
        const size_t count = min_size(BLOCK, rows->rows - first);
        uint8_t answers[BLOCK] = {0};
        for (size_t q = 0; q < questions->count; q++) {
            const TreeNode split = questions->splits[q];
            const uint8_t *bin = rows->bin + split.column * rows->rows + first;
            const uint8_t bit = (uint8_t)(1 << q);
#pragma omp simd
            for (size_t i = 0; i < count; i++)
                answers[i] |= (uint8_t)(-goes_right(split, bin[i]) & bit);
        }
        for (size_t i = 0; i < count; i++)
            leaves[first + i] = questions->node[answers[i]];
    }
}

void tree_find_leaves(const DecisionTree *tree, const BinnedRows *rows, uint16_t *leaves) {
    if (rows->rows < max_size(tree->count, ANSWERS / 4)) {
        memset(leaves, 0, rows->rows * sizeof *leaves);
        descend(tree, rows, tree->depth, leaves);
        return;
    }
    Questions questions = {0};
    list_questions(tree, 0, 0, 0, 0, &questions);
    ask_questions(&questions, rows, leaves);
    if (questions.levels_left > 0)
        descend(tree, rows, questions.levels_left, leaves);
}

void tree_set_values(DecisionTree *tree, const double *values, size_t outputs) {
    const size_t size = tree->count * outputs;
    double greatest = 0;
    for (size_t k = 0; k < size; k++)
        greatest = fabs(values[k]) > greatest ? fabs(values[k]) : greatest;
    tree->unit = greatest / MOST_STEPS;
    tree->steps = NEW(int16_t, size);
    for (size_t k = 0; isnormal(tree->unit) && k < size; k++)
        tree->steps[k] = (int16_t)lrint(values[k] / tree->unit);
}

void tree_add_values(const DecisionTree *tree, const uint16_t *leaves, size_t rows, size_t outputs,
                     double *scores) {
    const double unit = tree->unit;
    for (size_t c = 0; c < outputs; c++)
        for (size_t i = 0; i < rows; i++)
            scores[i * outputs + c] += unit * tree->steps[leaves[i] * outputs + c];
}

// A tree is saved breadth first. A leaf is a 0 and its values. A split is two numbers: one for its
// column and whether it picks out a single bin, and then its lowest bin.
static uint32_t *flatten(const DecisionTree *tree, size_t outputs, size_t *length) {
    uint32_t *numbers = NEW(uint32_t, tree->count * (1 + outputs)), *next = numbers;
    size_t *queue = NEW(size_t, tree->count);
    for (size_t k = 0, queued = 1; k < queued; k++) {
        const TreeNode node = tree->nodes[queue[k]];
        if (is_leaf(node)) {
            *next++ = 0;
            for (size_t c = 0; c < outputs; c++)
                *next++ = zigzag(tree->steps[queue[k] * outputs + c]);
            continue;
        }
        *next++ = 1 + 2 * node.column + (node.span == 0);
        *next++ = node.low;
        queue[queued++] = node.left;
        queue[queued++] = (size_t)node.left + 1;
    }
    FREE(queue);
    *length = (size_t)(next - numbers);
    return numbers;
}

static bool read_leaf(const uint32_t *numbers, size_t outputs, int16_t *steps) {
    for (size_t c = 0; c < outputs; c++) {
        if (numbers[c] > zigzag(MOST_STEPS))
            return false;
        steps[c] = (int16_t)unzigzag(numbers[c]);
    }
    return true;
}

// Returns whether the numbers are exactly one tree.
static bool unflatten(const uint32_t *numbers, size_t length, size_t columns, size_t outputs,
                      DecisionTree *tree) {
    const size_t splits = length / (3 + outputs);
    tree->count = 2 * splits + 1;
    if (length != 2 * splits + (splits + 1) * (1 + outputs) || tree->count > MOST_NODES)
        return false;
    tree->nodes = NEW(TreeNode, tree->count);
    tree->steps = NEW(int16_t, tree->count * outputs);
    size_t queued = 1;
    for (size_t k = 0, level_end = 1; k < queued; k++) {
        if (k == level_end) {
            tree->depth++;
            level_end = queued;
        }
        const uint32_t kind = *numbers++;
        if (kind == 0) {
            tree->nodes[k] = leaf_node(k);
            if (!read_leaf(numbers, outputs, tree->steps + k * outputs))
                return false;
            numbers += outputs;
            continue;
        }
        const uint32_t column = (kind - 1) / 2, low = *numbers++;
        if (column >= columns || low >= MOST_BINS || queued == tree->count)
            return false;
        tree->nodes[k] = (TreeNode){.column = column,
                                    .left = (uint16_t)queued,
                                    .low = (uint8_t)low,
                                    .span = (uint8_t)(kind % 2 ? MOST_BINS - 1 - low : 0)};
        queued += 2;
    }
    return queued == tree->count && tree->depth <= MOST_LEVELS;
}

void tree_store(Archive *file, DecisionTree *tree, size_t columns, size_t outputs) {
    size_t length = 0;
    uint32_t *numbers = file->is_loading ? NULL : flatten(tree, outputs, &length);
    store_number(file, "unit", &tree->unit);
    store_packed(file, "tree", &numbers, &length);
    if (file->is_loading)
        archive_check(file, unflatten(numbers, length, columns, outputs, tree), "tree");
    FREE(numbers);
}

void tree_free(DecisionTree *tree) {
    FREE(tree->nodes);
    FREE(tree->steps);
}
