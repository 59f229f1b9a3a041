// The leave-one-out criterion: how well each row of a block is predicted by the others.
#pragma once

#include "gp/auto/link.h"
#include "gp/observed.h"

// The derivatives by the logarithms of the kernel's parameters and of the two noises, by the rows'
// features, and by the link's θ. Those by the link are added to.
typedef struct {
    double *by_kernel, by_noise, by_group_variance, *by_rows, *by_link;
} LooGradient;

// A loss per row; or NaN, and no gradient, if the system is numerically singular. `shares` and the
// link are for classes. `cluster` is optional: a run of rows that agree in it is left out together.
double loo_loss(const Observed *block, const size_t *cluster, const double *shares,
                const Link *link, LooGradient *gradient);
