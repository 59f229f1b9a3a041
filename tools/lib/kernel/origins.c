#include "kernel/origins.h"

#include "base/memory.h"
#include "data/allreduce.h"

static const double FAR_FROM_ZERO = 3; // a column's mean over its sd

Moments *feature_moments(const Data *data) {
    const size_t p = data->p;
    const double share = (double)data->n / (double)global_count(data, data->n);
    Moments *features = NEW(Moments, p);
    double *means = NEW(double, p), *variances = NEW(double, p);
    for (size_t d = 0; data->n > 0 && d < p; d++) {
        double *values = data_feature(data, d);
        features[d] = moments(values, data->n, 1);
        means[d] = share * features[d].mean;
        FREE(values);
    }
    global_sums(data, means, p);
    for (size_t d = 0; d < p; d++)
        variances[d] = share * (square(features[d].sd) + square(features[d].mean - means[d]));
    global_sums(data, variances, p);
    for (size_t d = 0; d < p; d++)
        features[d] = (Moments){means[d], sqrt(variances[d])};
    FREE(means);
    FREE(variances);
    return features;
}

// Whether anything but a variance multiplies it.
static bool is_factor(const Kernel *kernel, size_t node) {
    for (; node != kernel_root(kernel); node = kernel_parent(kernel, node)) {
        const Node *parent = &kernel->nodes[kernel_parent(kernel, node)];
        const size_t other = parent->left == node ? parent->right : parent->left;
        if (parent->operation == NODE_PRODUCT && !node_is_constant(&kernel->nodes[other]))
            return true;
    }
    return false;
}

// Moves the columns whose means lie more than `reach` sds from 0, and returns their variance.
static double move_origin(Leaf *leaf, const Moments *features, size_t dim, double reach) {
    const size_t width = leaf_width(leaf, dim);
    double variance = 0;
    FREE(leaf->origin);
    leaf->origin = NEW(double, width);
    for (size_t d = 0; d < width; d++) {
        const Moments m = features[leaf_column(leaf, d)];
        if (m.sd > 0 && fabs(m.mean) > reach * m.sd) {
            leaf->origin[d] = m.mean;
            leaf->origin_count = width;
            variance += square(m.sd);
        }
    }
    return variance;
}

void kernel_place_origins(Kernel *kernel, const Moments *features, size_t dim) {
    for (size_t k = 0; k < kernel->node_count; k++) {
        Leaf *leaf = &kernel->nodes[k].leaf;
        if (kernel->nodes[k].operation != NODE_LEAF || leaf->origin_count > 0)
            continue;
        if (leaf->kind == KERNEL_LINEAR && is_factor(kernel, k)) {
            leaf->coef0 += move_origin(leaf, features, dim, FAR_FROM_ZERO);
        } else if (leaf->kind == KERNEL_LINEAR || leaf->kind == KERNEL_POLY) {
            leaf->is_centered = leaf->kind == KERNEL_LINEAR && !kernel_is_named(kernel);
            move_origin(leaf, features, dim, leaf->is_centered ? 0 : FAR_FROM_ZERO);
        }
    }
}

double parameter_spread(const Kernel *kernel, const Parameter *parameter, const Moments *features) {
    const Leaf *leaf = &kernel->nodes[parameter->node].leaf;
    double total = 0;
    for (size_t d = parameter->first; d < parameter->first + parameter->count; d++) {
        const Moments m = features[leaf_column(leaf, d)];
        total += square(m.sd);
        if (!leaf_traits(leaf->kind)->is_stationary)
            total += square(m.mean - leaf_origin(leaf, d));
    }
    return total;
}
