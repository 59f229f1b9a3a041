#include "gp/group_effects.h"

#include "base/memory.h"
#include "numeric/array.h"

#include <string.h>

// At this γ, the RBF of two whole numbers is 1 if they are equal, and otherwise lost in rounding.
static const double SHARP_GAMMA = 100;
static const double UNSEEN_GROUP = -1;

void group_effects_add(GroupEffects effects, Matrix k) {
    for (size_t j = 0; effects.variance > 0 && j < k.rows; j++)
        for (size_t i = j; i < k.rows; i++)
            if (effects.group[i] == effects.group[j])
                *entry(k, i, j) += effects.variance;
}

double group_effects_gradient(GroupEffects effects, Matrix m) {
    double total = 0;
    for (size_t j = 0; effects.variance > 0 && j < m.rows; j++)
        for (size_t i = j; i < m.rows; i++)
            if (effects.group[i] == effects.group[j])
                total += (i == j ? 1 : 2) * *entry(m, i, j);
    return effects.variance * total;
}

Kernel kernel_with_groups(const Kernel *kernel, size_t p, double variance) {
    Kernel of_features = kernel_copy(kernel);
    for (Node *node = of_features.nodes; node < of_features.nodes + kernel->node_count; node++)
        if (node->operation == NODE_LEAF && node->leaf.column_count == 0) {
            free(node->leaf.columns);
            node->leaf.columns = first_numbers(p);
            node->leaf.column_count = p;
        }
    Kernel is_same = kernel_of_leaf((Leaf){.kind = KERNEL_RBF, .column_count = 1, .columns = &p},
                                    &SHARP_GAMMA, 1);
    Kernel of_groups = kernel_scaled(variance, &is_same);
    kernel_free(&is_same);
    return kernel_join_and_free(NODE_SUM, &of_features, &of_groups);
}

double *rows_with_groups(const double *x, size_t rows, size_t p, const size_t *group) {
    double *wider = NEW(double, (p + 1) * rows);
    for (size_t i = 0; i < rows; i++) {
        memcpy(wider + i * (p + 1), x + i * p, p * sizeof *x);
        wider[i * (p + 1) + p] = group ? (double)group[i] : UNSEEN_GROUP;
    }
    return wider;
}
