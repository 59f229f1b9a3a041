#include "kernel/kernel.h"

#include "base/memory.h"

#include <assert.h>

const char *const KERNEL_NAMES[] = {[KERNEL_RBF] = "rbf",
                                    [KERNEL_LINEAR] = "linear",
                                    [KERNEL_POLY] = "poly",
                                    [KERNEL_MATERN12] = "matern12",
                                    [KERNEL_MATERN32] = "matern32",
                                    [KERNEL_MATERN52] = "matern52",
                                    NULL};

static Kernel kernel_with_room(size_t nodes, size_t parameters) {
    return (Kernel){.nodes = NEW(Node, nodes), .parameters = NEW(double, parameters)};
}

// Copies another kernel's nodes and parameters to the end of this one's.
static void append(Kernel *kernel, const Kernel *other) {
    for (size_t k = 0; k < other->node_count; k++) {
        Node node = other->nodes[k];
        node.left += kernel->node_count;
        node.right += kernel->node_count;
        node.leaf.first_parameter += kernel->parameter_count;
        node.leaf.columns = COPY(size_t, node.leaf.columns, node.leaf.column_count);
        node.leaf.origin = COPY(double, node.leaf.origin, node.leaf.origin_count);
        kernel->nodes[kernel->node_count + k] = node;
    }
    kernel->node_count += other->node_count;
    for (size_t k = 0; k < other->parameter_count; k++)
        kernel->parameters[kernel->parameter_count++] = other->parameters[k];
}

Kernel kernel_copy(const Kernel *kernel) {
    Kernel copy = kernel_with_room(kernel->node_count, kernel->parameter_count);
    append(&copy, kernel);
    return copy;
}

Kernel kernel_of_leaf(Leaf leaf, const double *parameters, size_t count) {
    leaf.first_parameter = 0;
    leaf.parameter_count =
        leaf.kind == KERNEL_CONSTANT || leaf_traits(leaf.kind)->has_gamma ? count : 0;
    const Kernel view = {1, leaf.parameter_count + leaf_traits(leaf.kind)->has_shape,
                         &(Node){NODE_LEAF, .leaf = leaf}, (double *)parameters};
    return kernel_copy(&view);
}

Kernel kernel_constant(double value) {
    return kernel_of_leaf((Leaf){.kind = KERNEL_CONSTANT}, &value, 1);
}

Kernel kernel_join(Operation operation, const Kernel *left, const Kernel *right) {
    Kernel joined = kernel_with_room(left->node_count + right->node_count + 1,
                                     left->parameter_count + right->parameter_count);
    append(&joined, left);
    append(&joined, right);
    joined.nodes[joined.node_count] =
        (Node){operation, .left = kernel_root(left), .right = kernel_root(&joined)};
    joined.node_count++;
    return joined;
}

Kernel kernel_scaled(double factor, const Kernel *kernel) {
    Kernel constant = kernel_constant(factor);
    const Kernel product = kernel_join(NODE_PRODUCT, &constant, kernel);
    kernel_free(&constant);
    return product;
}

Kernel kernel_join_and_free(Operation operation, Kernel *left, Kernel *right) {
    const Kernel joined = kernel_join(operation, left, right);
    kernel_free(left);
    kernel_free(right);
    return joined;
}

void kernel_free(Kernel *kernel) {
    for (size_t k = 0; k < kernel->node_count; k++) {
        FREE(kernel->nodes[k].leaf.columns);
        FREE(kernel->nodes[k].leaf.origin);
    }
    FREE(kernel->nodes);
    FREE(kernel->parameters);
    *kernel = (Kernel){0};
}

bool kernel_has_matern(const Kernel *kernel) {
    for (const Node *node = kernel->nodes; node < kernel->nodes + kernel->node_count; node++)
        if (node->operation == NODE_LEAF && leaf_traits(node->leaf.kind)->matern_order > 0)
            return true;
    return false;
}

const Leaf *kernel_sole_leaf(const Kernel *kernel) {
    assert(kernel->node_count == 1);
    return &kernel->nodes->leaf;
}

bool kernel_is_named(const Kernel *kernel) {
    const Leaf *leaf = &kernel->nodes->leaf;
    return kernel->node_count == 1 && leaf->column_count == 0 && leaf->kind < NAMED_KERNELS;
}
