// The RBF kernel in half the operations, for sums over wide rows. About their mean, a point becomes
// (x, ‖x‖², 1) and a row (−2z, 1, ‖z‖²), so that their dot product is d². A value is then off by a
// few times γ‖x‖² roundings, where it would be off by a few.
#pragma once

#include "kernel/leaf.h"

typedef struct {
    Formula formula;
    double *mean; // NULL unless the leaf is an RBF on many columns, with points near enough
    Panels panels;
} Lifted;

Lifted lifted_new(const LeafPoints *points);
void lifted_free(Lifted *lifted);

// As leaf_add_product.
void lifted_add_product(const Lifted *lifted, const double *v, const double *x, size_t rows,
                        double *out);
