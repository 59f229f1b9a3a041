#include "kernel/structure.h"

#include "base/memory.h"

#include <math.h>

static ParameterKind kind_of(const Leaf *leaf) {
    if (leaf->kind == KERNEL_CONSTANT)
        return PARAMETER_VARIANCE;
    if (leaf->kind == KERNEL_PERIODIC)
        return PARAMETER_PERIODIC_GAMMA;
    return leaf_traits(leaf->kind)->is_stationary ? PARAMETER_DISTANCE_GAMMA : PARAMETER_DOT_GAMMA;
}

Parameter *kernel_parameters(const Kernel *kernel, size_t dim) {
    Parameter *parameters = NEW(Parameter, kernel->parameter_count);
    for (size_t node = 0; node < kernel->node_count; node++) {
        const Leaf *leaf = &kernel->nodes[node].leaf;
        if (kernel->nodes[node].operation != NODE_LEAF)
            continue;
        const size_t width = leaf_width(leaf, dim);
        Parameter *own = parameters + leaf->first_parameter;
        for (size_t k = 0; k < leaf->parameter_count; k++)
            own[k] = (Parameter){kind_of(leaf), node, k, leaf->parameter_count > 1 ? 1 : width};
        if (leaf_traits(leaf->kind)->has_shape)
            own[leaf->parameter_count] = (Parameter){
                leaf->kind == KERNEL_RQ ? PARAMETER_ALPHA : PARAMETER_PERIOD, node, 0, width};
    }
    return parameters;
}

size_t kernel_parent(const Kernel *kernel, size_t node) {
    for (size_t k = node + 1; k < kernel->node_count; k++)
        if (kernel->nodes[k].operation != NODE_LEAF &&
            (kernel->nodes[k].left == node || kernel->nodes[k].right == node))
            return k;
    return node;
}

Kernel kernel_subtree(const Kernel *kernel, size_t node) { // NOLINT(misc-no-recursion)
    const Node *own = &kernel->nodes[node];
    if (own->operation == NODE_LEAF)
        return kernel_of_leaf(own->leaf, kernel->parameters + own->leaf.first_parameter,
                              own->leaf.parameter_count);
    Kernel left = kernel_subtree(kernel, own->left), right = kernel_subtree(kernel, own->right);
    return kernel_join_and_free(own->operation, &left, &right);
}

size_t *kernel_terms(const Kernel *kernel, size_t *count) {
    size_t *terms = NEW(size_t, kernel->node_count);
    *count = 0;
    for (size_t node = 0; node < kernel->node_count; node++) {
        size_t above = node;
        while (above != kernel_root(kernel) &&
               kernel->nodes[kernel_parent(kernel, above)].operation == NODE_SUM)
            above = kernel_parent(kernel, above);
        if (above == kernel_root(kernel) && kernel->nodes[node].operation != NODE_SUM)
            terms[(*count)++] = node;
    }
    return terms;
}

bool kernel_reads(const Kernel *kernel, size_t column) {
    bool reads = false;
    for (const Node *node = kernel->nodes; node < kernel->nodes + kernel->node_count; node++) {
        if (node->operation != NODE_LEAF || node_is_constant(node))
            continue;
        reads |= node->leaf.column_count == 0;
        for (size_t k = 0; k < node->leaf.column_count; k++)
            reads |= node->leaf.columns[k] == column;
    }
    return reads;
}

bool kernel_is_stationary(const Kernel *kernel) {
    for (const Node *node = kernel->nodes; node < kernel->nodes + kernel->node_count; node++)
        if (node->operation == NODE_LEAF && !node_is_constant(node) &&
            !leaf_traits(node->leaf.kind)->is_stationary)
            return false;
    return true;
}

// Each node's share in the variance, if every leaf's own is 1.
static double *weights_of(const Kernel *kernel) {
    const Node *nodes = kernel->nodes;
    double *variance = filled(kernel->node_count, 1), *weight = filled(kernel->node_count, 1);
    for (size_t k = 0; k < kernel->node_count; k++)
        if (node_is_constant(&nodes[k]))
            variance[k] = kernel->parameters[nodes[k].leaf.first_parameter];
        else if (nodes[k].operation == NODE_SUM)
            variance[k] = variance[nodes[k].left] + variance[nodes[k].right];
        else if (nodes[k].operation == NODE_PRODUCT)
            variance[k] = variance[nodes[k].left] * variance[nodes[k].right];
    for (size_t k = kernel->node_count; k-- > 0;)
        if (nodes[k].operation != NODE_LEAF) {
            const bool is_sum = nodes[k].operation == NODE_SUM;
            weight[nodes[k].left] =
                weight[k] * (is_sum ? variance[nodes[k].left] / variance[k] : 1);
            weight[nodes[k].right] =
                weight[k] * (is_sum ? variance[nodes[k].right] / variance[k] : 1);
        }
    FREE(variance);
    return weight;
}

double *kernel_metric(const Kernel *kernel, size_t dim) {
    double *scale = NEW(double, dim), *weight = weights_of(kernel);
    Parameter *parameters = kernel_parameters(kernel, dim);
    for (size_t k = 0; k < kernel->parameter_count; k++) {
        const Parameter *p = &parameters[k];
        for (size_t d = 0; p->kind == PARAMETER_DISTANCE_GAMMA && d < p->count; d++)
            scale[leaf_column(&kernel->nodes[p->node].leaf, p->first + d)] +=
                weight[p->node] * kernel->parameters[k];
    }
    for (size_t d = 0; d < dim; d++)
        scale[d] = sqrt(scale[d]);
    FREE(parameters);
    FREE(weight);
    return scale;
}
