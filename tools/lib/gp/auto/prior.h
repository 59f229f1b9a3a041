// The prior of a GP that suits ordinary tables: a warp of each feature, and on the warped features
//
//     k = Matérn 1/2 + Matérn 3/2 + Laplace + Brownian + linear + 1,
//
// where every part has a γ for each feature.
#pragma once

#include "gp/auto/warp.h"
#include "kernel/kernel.h"

typedef enum { PART_ROUGH, PART_SMOOTH, PART_AXIAL, PART_ADDITIVE, PART_LINEAR, PARTS } Part;

enum { STATIONARY_PARTS = PART_ADDITIVE }; // which come first, and each have a variance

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
size_t variance_index(Part part, size_t p);
size_t gamma_index(Part part, size_t p, size_t d);

// For each warped feature, how fast the stationary parts change along it.
double *auto_prior_metric(const AutoPrior *prior, size_t p);
