// A kernel in a model file: one named leaf on all columns, or a tree's nodes, children first.
#include "base/memory.h"
#include "kernel/expression.h"

enum { MOST_NODES = 8 * MOST_LEAVES };

static void store_polynomial(Archive *file, Leaf *leaf) {
    store_count(file, "degree", &leaf->degree);
    archive_check(file, leaf->degree >= 1 && leaf->degree <= HIGHEST_DEGREE, "degree");
    store_number(file, "coef0", &leaf->coef0);
}

// Before format 3, a linear leaf had no use for the coef0 that was stored with it.
static void store_origin(Archive *file, Leaf *leaf, size_t dim) {
    const bool is_linear = leaf->kind == KERNEL_LINEAR;
    if (file->version < 3 && is_linear)
        leaf->coef0 = 0;
    if (file->version < 3 || !(is_linear || leaf->kind == KERNEL_POLY))
        return;
    store_count(file, "origins", &leaf->origin_count);
    archive_check(file, leaf->origin_count == 0 || leaf->origin_count == leaf_width(leaf, dim),
                  "origins");
    if (leaf->origin_count == 0)
        return;
    if (file->is_loading)
        FREE(leaf->origin);
    store_numbers(file, "leaf-origin", &leaf->origin, 1, leaf->origin_count);
}

// Loading makes the leaf into a kernel.
static void store_parameters(Archive *file, const char *name, const Leaf *leaf, Kernel *kernel) {
    const size_t count = leaf->parameter_count + leaf_traits(leaf->kind)->has_shape;
    double *values = file->is_loading ? NULL : kernel->parameters + leaf->first_parameter;
    store_numbers(file, name, &values, 1, count);
    for (size_t k = 0; k < count; k++)
        archive_check(file, values[k] > 0, name);
    if (file->is_loading) {
        *kernel = kernel_of_leaf(*leaf, values, leaf->parameter_count);
        FREE(values);
    }
}

static void store_gamma_count(Archive *file, Leaf *leaf, size_t width) {
    const LeafTraits *traits = leaf_traits(leaf->kind);
    store_count(file, "gammas", &leaf->parameter_count);
    archive_check(file,
                  leaf->parameter_count == (traits->has_gamma || leaf->kind == KERNEL_CONSTANT) ||
                      (traits->is_stationary && leaf->kind != KERNEL_PERIODIC &&
                       leaf->parameter_count == width),
                  "gammas");
}

// Format 1 has one γ, even for the linear kernel.
static void store_named(Archive *file, Kernel *kernel, size_t dim) {
    Leaf leaf = file->is_loading ? (Leaf){.parameter_count = 1} : *kernel_sole_leaf(kernel);
    store_choice(file, "kernel", &leaf.kind, KERNEL_NAMES);
    if (file->version >= 2)
        store_gamma_count(file, &leaf, dim);
    store_parameters(file, "gamma", &leaf, kernel);
    store_polynomial(file, &kernel->nodes->leaf);
    store_origin(file, &kernel->nodes->leaf, dim);
}

static void store_leaf(Archive *file, Leaf leaf, Kernel *kernel, size_t dim) {
    store_choice(file, "leaf", &leaf.kind, LEAF_NAMES);
    archive_check(file, *LEAF_NAMES[leaf.kind], "leaf");
    store_count(file, "columns", &leaf.column_count);
    archive_check(file, leaf.column_count <= dim, "columns");
    if (file->is_loading)
        leaf.columns = NEW(size_t, leaf.column_count);
    for (size_t k = 0; k < leaf.column_count; k++) {
        store_count(file, "column", &leaf.columns[k]);
        archive_check(file, leaf.columns[k] < dim, "column");
    }
    if (leaf_traits(leaf.kind)->has_degree)
        store_polynomial(file, &leaf);
    else if (leaf.kind == KERNEL_LINEAR && file->version >= 3)
        store_number(file, "coef0", &leaf.coef0);
    store_origin(file, &leaf, dim);
    store_gamma_count(file, &leaf, leaf_width(&leaf, dim));
    store_parameters(file, "parameters", &leaf, kernel);
    if (file->is_loading) {
        FREE(leaf.columns);
        FREE(leaf.origin);
    }
}

static const char *const OPERATIONS[] = {
    [NODE_LEAF] = "leaf", [NODE_SUM] = "sum", [NODE_PRODUCT] = "product", NULL};

static void save_tree(Archive *file, Kernel *kernel, size_t dim) {
    for (const Node *node = kernel->nodes; node < kernel->nodes + kernel->node_count; node++) {
        store_choice(file, "node", &(int){(int)node->operation}, OPERATIONS);
        if (node->operation == NODE_LEAF)
            store_leaf(file, node->leaf, kernel, dim);
    }
}

static Kernel load_tree(Archive *file, size_t nodes, size_t dim) {
    Kernel stack[MOST_NODES] = {0};
    size_t height = 0;
    for (size_t k = 0; k < nodes; k++) {
        int operation = 0;
        store_choice(file, "node", &operation, OPERATIONS);
        if (operation == NODE_LEAF) {
            store_leaf(file, (Leaf){0}, &stack[height++], dim);
            continue;
        }
        archive_check(file, height >= 2, "node");
        Kernel right = stack[--height], left = stack[height - 1];
        stack[height - 1] = kernel_join_and_free((Operation)operation, &left, &right);
    }
    archive_check(file, height == 1, "node");
    return stack[0];
}

void kernel_store(Archive *file, Kernel *kernel, size_t dim) {
    bool is_tree = !file->is_loading && !kernel_is_named(kernel);
    store_optional_flag(file, "tree", &is_tree);
    if (!is_tree) {
        store_named(file, kernel, dim);
        return;
    }
    size_t nodes = kernel->node_count;
    store_count(file, "nodes", &nodes);
    archive_check(file, nodes <= MOST_NODES, "nodes");
    if (file->is_loading)
        *kernel = load_tree(file, nodes, dim);
    else
        save_tree(file, kernel, dim);
}
