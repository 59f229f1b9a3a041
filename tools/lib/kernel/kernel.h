// A kernel is a tree of sums and products over the leaves of leaf.h, with one vector of positive
// parameters. matrices.h evaluates it, and gradient.h differentiates it.
#pragma once

#include "base/archive.h"
#include "kernel/leaf.h"

typedef enum { NODE_LEAF, NODE_SUM, NODE_PRODUCT } Operation;

typedef struct {
    Operation operation;
    size_t left, right; // earlier nodes
    Leaf leaf;
} Node;

typedef struct {
    size_t node_count, parameter_count;
    Node *nodes;        // the root is the last
    double *parameters; // the leaves', from left to right
} Kernel;

enum { HIGHEST_DEGREE = 50, NAMED_KERNELS = KERNEL_RQ };

extern const char *const KERNEL_NAMES[]; // of the kinds that can stand alone

// These return new kernels, and copy their arguments. `count` is the number of a leaf's γs, and its
// shape parameter follows them, if it has one.
Kernel kernel_of_leaf(Leaf leaf, const double *parameters, size_t count);
Kernel kernel_constant(double value);
Kernel kernel_join(Operation operation, const Kernel *left, const Kernel *right);
Kernel kernel_scaled(double factor, const Kernel *kernel); // the factor is parameter 0
Kernel kernel_copy(const Kernel *kernel);

Kernel kernel_join_and_free(Operation operation, Kernel *left, Kernel *right);
void kernel_free(Kernel *kernel);
void kernel_store(Archive *file, Kernel *kernel, size_t dim);

static inline size_t kernel_root(const Kernel *kernel) {
    return kernel->node_count - 1;
}

static inline bool node_is_constant(const Node *node) {
    return node->operation == NODE_LEAF && node->leaf.kind == KERNEL_CONSTANT;
}

// How many of the last columns hold the codes of categories.
static inline size_t kernel_code_count(const Kernel *kernel) {
    return kernel->nodes->leaf.tabular.codes;
}

bool kernel_has_matern(const Kernel *kernel);

// One leaf on all columns, of a kind that can stand alone.
bool kernel_is_named(const Kernel *kernel);
const Leaf *kernel_sole_leaf(const Kernel *kernel);
