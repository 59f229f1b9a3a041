// Vecchia's likelihood (Vecchia 1988): with the rows in a random order, the density of each given
// its nearest earlier rows. With all earlier rows it is exact. The covariance is σ²(K + I).
#pragma once

#include "data/data.h"
#include "kernel/kernel.h"
#include "numeric/random.h"

typedef struct {
    const Data *data; // borrowed
    size_t count, neighbors;
    size_t *rows;  // for each density, its row and then its neighbours, in neighbors + 1 places
    size_t *sizes; // how many it has
} Conditionals;

// The densities of at most `most` rows, whose neighbours are still taken from all.
Conditionals conditionals_new(const Data *data, const double *metric, size_t neighbors, size_t most,
                              Random *random);
void conditionals_free(Conditionals *conditionals);

// The log likelihood is rest − quadratic/(2σ²) − count · ln(2πσ²)/2. `rest` is −∞ for a singular
// system.
typedef struct {
    double quadratic, rest;
    double by_group_variance; // with the gradient: the derivative by its logarithm
} Sums;

// `gradient`, if it is given, is by the logarithms of the kernel's parameters, at σ² = `scale`.
Sums conditionals_at(const Conditionals *conditionals, const Kernel *kernel, double group_variance,
                     double scale, double *gradient);
