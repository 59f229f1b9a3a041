// The kernels as a textbook writes them, on the C library's functions, and random trees of them.
#pragma once

#include "base/memory.h"
#include "kernel/kernel.h"
#include "numeric/random.h"

#include <math.h>

static inline double textbook_leaf(const Leaf *leaf, const double *theta, const double *a,
                                   const double *b, size_t p) {
    double distance = 0, product = 0; // the first is γd²
    const double shape = leaf_traits(leaf->kind)->has_shape ? theta[leaf->parameter_count] : 1;
    double sines = 0;
    double gaps = 0, shared = 0; // of two walks from 0
    for (size_t k = 0; k < (leaf->column_count ? leaf->column_count : p); k++) {
        const size_t d = leaf->column_count ? leaf->columns[k] : k;
        const double gamma =
            leaf->parameter_count == 0 ? 1 : theta[leaf->parameter_count > 1 ? k : 0];
        distance += gamma * (a[d] - b[d]) * (a[d] - b[d]);
        sines += gamma * pow(sin(M_PI * (a[d] - b[d]) / shape), 2);
        product += gamma * a[d] * b[d];
        gaps += sqrt(gamma) * fabs(a[d] - b[d]);
        shared += a[d] * b[d] > 0 ? sqrt(gamma) * fmin(fabs(a[d]), fabs(b[d])) : 0;
    }
    const double r = sqrt(2 * distance);
    const double values[] = {[KERNEL_RBF] = exp(-distance),
                             [KERNEL_LINEAR] = product + leaf->coef0,
                             [KERNEL_POLY] = pow(product + leaf->coef0, (double)leaf->degree),
                             [KERNEL_MATERN12] = exp(-r),
                             [KERNEL_MATERN32] = (1 + sqrt(3) * r) * exp(-sqrt(3) * r),
                             [KERNEL_MATERN52] =
                                 (1 + sqrt(5) * r + 5 * r * r / 3) * exp(-sqrt(5) * r),
                             [KERNEL_RQ] = pow(1 + distance / shape, -shape),
                             [KERNEL_PERIODIC] = exp(-4 * sines),
                             [KERNEL_LAPLACE] = exp(-gaps),
                             [KERNEL_BROWNIAN] = shared,
                             [KERNEL_CONSTANT] = leaf->parameter_count ? theta[0] : 0};
    return values[leaf->kind];
}

// The sum of its five terms, on up to 8 columns. Codes become 0 and 1 if they differ, and else 1
// and 1.
static inline double textbook_tabular(TabularShape shape, const double *theta, const double *a,
                                      const double *b, size_t p) {
    const int kinds[TERMS] = {KERNEL_MATERN12,
                              shape.is_matern52 ? KERNEL_MATERN52 : KERNEL_MATERN32, KERNEL_LAPLACE,
                              KERNEL_BROWNIAN, KERNEL_POLY};
    double x[8] = {0}, z[8] = {0}, total = 0;
    for (size_t d = 0; d < p; d++) {
        x[d] = d + shape.codes < p ? a[d] : a[d] == b[d];
        z[d] = d + shape.codes < p ? b[d] : 1;
    }
    for (size_t term = 0; term < TERMS; term++, theta += p) {
        const double variance = term < STATIONARY_TERMS ? *theta++ : 1;
        const Leaf leaf = {.kind = kinds[term], .degree = 1, .coef0 = 1, .parameter_count = p};
        total += variance * textbook_leaf(&leaf, theta, x, z, p);
    }
    return total;
}

static inline double textbook_kernel(const Kernel *kernel, const double *a, const double *b,
                                     size_t p) {
    double value[64] = {0};
    for (size_t k = 0; k < kernel->node_count; k++) {
        const Node *node = &kernel->nodes[k];
        if (node->operation == NODE_LEAF && node->leaf.kind == KERNEL_TABULAR)
            value[k] = textbook_tabular(node->leaf.tabular, kernel->parameters, a, b, p);
        else if (node->operation == NODE_LEAF)
            value[k] = textbook_leaf(&node->leaf, kernel->parameters + node->leaf.first_parameter,
                                     a, b, p);
        else
            value[k] = node->operation == NODE_SUM ? value[node->left] + value[node->right]
                                                   : value[node->left] * value[node->right];
    }
    return value[kernel_root(kernel)];
}

// On all of up to 8 columns or some of them, and with a γ for each if `per_column` and it can have.
static inline Kernel random_leaf(Random *random, int kind, size_t p, bool per_column) {
    const size_t chosen = random_below(random, p + 1), width = chosen ? chosen : p;
    size_t *columns = random_permutation(random, p);
    const size_t gammas =
        per_column && leaf_traits(kind)->has_gamma && kind != KERNEL_PERIODIC ? width : 1;
    double theta[9] = {0};
    for (size_t d = 0; d < gammas; d++)
        theta[d] = 0.1 + random_uniform(random);
    theta[gammas] = 6 + random_uniform(random);
    const Leaf leaf = {kind, .degree = 2, .coef0 = 0.5, .column_count = chosen, .columns = columns};
    const Kernel kernel = kernel_of_leaf(leaf, theta, gammas);
    FREE(columns);
    return kernel;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as it is told.
static inline Kernel random_tree(Random *random, size_t depth, size_t p) {
    if (depth == 0)
        return random_leaf(random, (int)random_below(random, KERNEL_CONSTANT + 1), p,
                           random_below(random, 2));
    Kernel left = random_below(random, 4) ? random_tree(random, random_below(random, depth), p)
                                          : kernel_constant(1.7);
    Kernel right = random_tree(random, depth - 1, p);
    const Kernel tree =
        kernel_join(random_below(random, 2) ? NODE_SUM : NODE_PRODUCT, &left, &right);
    kernel_free(&left);
    kernel_free(&right);
    return tree;
}
