// The prior of a GP that suits ordinary tables: a warp of each feature, and on the warped features
// the kernel of kernel/tabular.h.
#pragma once

#include "gp/auto/inputs.h"
#include "gp/auto/style.h"
#include "kernel/kernel.h"

typedef struct {
    double *heights; // for each knot
    Kernel kernel;
    double noise;
    double group_variance; // of a random intercept, where the rows are in groups
} AutoPrior;

// What a row of a new group adds to the function's variance.
static inline double auto_prior_noise(const AutoPrior *prior) {
    return prior->noise + prior->group_variance;
}

AutoPrior auto_prior_new(const Knots *knots, Style style); // with its shape, and no values yet
void auto_prior_store(Archive *file, AutoPrior *prior, const Knots *knots, Style style,
                      bool has_groups);
void auto_prior_free(AutoPrior *prior);

// The kernel's inputs for some rows, from their places among the knots.
double *auto_prior_inputs(const AutoPrior *prior, const Knots *knots, const double *places,
                          size_t rows);

// The metric in which rows are neighbours: for each input, how fast the stationary terms change
// along it.
double *auto_prior_metric(const AutoPrior *prior, size_t p);
