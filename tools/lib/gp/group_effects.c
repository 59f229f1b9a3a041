#include "gp/group_effects.h"

#include "base/memory.h"
#include "numeric/array.h"

#include <string.h>

// At this γ, the RBF of two whole numbers is 1 if they are equal, and otherwise lost in rounding.
static const double SHARP_GAMMA = 100;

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

void store_groups(Archive *file, size_t **group, size_t rows) {
    double *codes = file->is_loading ? NULL : NEW(double, rows);
    for (size_t i = 0; !file->is_loading && i < rows; i++)
        codes[i] = (double)(*group)[i];
    store_numbers(file, "groups", &codes, 1, rows);
    if (file->is_loading)
        *group = NEW(size_t, rows);
    for (size_t i = 0; file->is_loading && i < rows; i++) {
        archive_check(file, codes[i] >= 0 && codes[i] < (double)rows, "groups");
        (*group)[i] = (size_t)codes[i];
    }
    FREE(codes);
}

Kernel kernel_with_groups(const Kernel *kernel, size_t p, double variance) {
    Kernel of_features = kernel_copy(kernel);
    for (Node *node = of_features.nodes; node < of_features.nodes + kernel->node_count; node++)
        if (node->operation == NODE_LEAF && node->leaf.column_count == 0) {
            FREE(node->leaf.columns);
            node->leaf.columns = first_numbers(p);
            node->leaf.column_count = p;
        }
    Kernel is_same = kernel_of_leaf((Leaf){.kind = KERNEL_RBF, .column_count = 1, .columns = &p},
                                    &SHARP_GAMMA, 1);
    Kernel of_groups = kernel_scaled(variance, &is_same);
    kernel_free(&is_same);
    return kernel_join_and_free(NODE_SUM, &of_features, &of_groups);
}

double *rows_with_groups(const Data *data) {
    const size_t p = data->p;
    double *wider = NEW(double, (p + 1) * data->n);
    for (size_t i = 0; i < data->n; i++) {
        memcpy(wider + i * (p + 1), data->x + i * p, p * sizeof *wider);
        wider[i * (p + 1) + p] = (double)data->group[i];
    }
    return wider;
}
