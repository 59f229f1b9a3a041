#include "kernel/formula.h"

const LeafTraits *leaf_traits(int kind) {
    static const LeafTraits TRAITS[] = {
        [KERNEL_RBF] = {.is_stationary = true, .has_gamma = true},
        [KERNEL_LINEAR] = {0},
        [KERNEL_POLY] = {.has_gamma = true, .has_degree = true},
        [KERNEL_MATERN12] = {.is_stationary = true, .has_gamma = true, .matern_order = 1},
        [KERNEL_MATERN32] = {.is_stationary = true, .has_gamma = true, .matern_order = 3},
        [KERNEL_MATERN52] = {.is_stationary = true, .has_gamma = true, .matern_order = 5},
        [KERNEL_RQ] = {.is_stationary = true, .has_gamma = true, .has_shape = true},
        [KERNEL_PERIODIC] = {.is_stationary = true, .has_gamma = true, .has_shape = true},
        [KERNEL_LAPLACE] = {.is_stationary = true, .is_l1 = true, .has_gamma = true},
        [KERNEL_BROWNIAN] = {.is_l1 = true, .has_gamma = true},
        [KERNEL_CONSTANT] = {0},
        [KERNEL_TABULAR] = {.has_gamma = true},
    };
    return &TRAITS[kind];
}
