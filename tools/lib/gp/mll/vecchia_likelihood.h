// Vecchia's likelihood (Vecchia 1988): with the rows in a random order, the product of each row's
// density given its nearest earlier rows. With all earlier rows it is exact.
#pragma once

#include "data/data.h"
#include "gp/training_set.h"
#include "numeric/random.h"

// The conditioning sets, which stay fixed while the kernel changes.
typedef struct {
    const Data *data; // borrowed
    size_t count, neighbors;
    size_t *rows;  // for each density, its row and then its neighbours, in neighbors + 1 places
    size_t *sizes; // how many neighbours each has
} Conditionals;

// The densities of at most `most` rows, whose neighbours are still taken from all.
Conditionals conditionals_new(const Data *data, const double *metric, size_t neighbors, size_t most,
                              Random *random);
void conditionals_free(Conditionals *conditionals);

// A Gaussian's terms, from which the log likelihood at any scale σ² of its covariance follows:
// rest − quadratic/(2σ²) − rows · ln(2πσ²)/2. `rest` is not finite for a singular system.
typedef struct {
    double quadratic, rest;
    double by_group_variance, by_dispersion; // derivatives of the whole by their logarithms
} Terms;

// `train` is a view of the data. `gradient` is optional, and is by the logarithms of the kernel's
// parameters, at σ² = `scale`.
Terms vecchia_likelihood(const Conditionals *conditionals, const TrainingSet *train, double scale,
                         double *gradient);
