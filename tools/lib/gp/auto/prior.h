// The prior of a GP that suits ordinary tables: a warp of each feature, and on the warped features
//
//     k = Matérn 1/2 + Matérn 3/2 + L1 Laplace + Brownian + linear + 1,
//
// where every term has a γ for each feature.
#pragma once

#include "gp/auto/warp.h"
#include "kernel/kernel.h"

typedef enum { TERM_MATERN12, TERM_MATERN32, TERM_LAPLACE, TERM_BROWNIAN, TERM_LINEAR, TERMS } Term;

enum { STATIONARY_TERMS = TERM_BROWNIAN }; // these come first, and each has a variance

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

AutoPrior auto_prior_new(const Knots *knots); // with the kernel's shape, and no values yet
void auto_prior_store(Archive *file, AutoPrior *prior, const Knots *knots, bool has_groups);
void auto_prior_free(AutoPrior *prior);

// Places in the kernel's parameters, for p features.
size_t variance_index(Term term, size_t p);
size_t gamma_index(Term term, size_t p, size_t d);

// The metric in which rows are neighbours: for each warped feature, how fast the stationary terms
// change along it.
double *auto_prior_metric(const AutoPrior *prior, size_t p);
