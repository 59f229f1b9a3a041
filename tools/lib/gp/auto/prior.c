#include "gp/auto/prior.h"

#include "base/memory.h"

#include <math.h>

static const Leaf LEAVES[PARTS] = {[PART_ROUGH] = {.kind = KERNEL_MATERN12},
                                   [PART_SMOOTH] = {.kind = KERNEL_MATERN32},
                                   [PART_AXIAL] = {.kind = KERNEL_LAPLACE},
                                   [PART_ADDITIVE] = {.kind = KERNEL_BROWNIAN},
                                   [PART_LINEAR] = {.kind = KERNEL_POLY, .degree = 1, .coef0 = 1}};

static Kernel kernel_of_part(Part part, size_t p) {
    double *ones = filled(p, 1);
    Kernel leaf = kernel_of_leaf(LEAVES[part], ones, p);
    FREE(ones);
    if ((size_t)part >= STATIONARY_PARTS)
        return leaf;
    const Kernel term = kernel_scaled(1, &leaf);
    kernel_free(&leaf);
    return term;
}

AutoPrior auto_prior_new(const Knots *knots) {
    AutoPrior prior = {NEW(double, knots_count(knots)), .kernel = kernel_of_part(0, knots->p)};
    for (Part part = 1; part < PARTS; part++) {
        Kernel term = kernel_of_part(part, knots->p);
        prior.kernel = kernel_join_and_free(NODE_SUM, &prior.kernel, &term);
    }
    return prior;
}

size_t variance_index(Part part, size_t p) {
    return part * (p + 1);
}

size_t gamma_index(Part part, size_t p, size_t d) {
    return part * p + min_size(part + 1, STATIONARY_PARTS) + d;
}

void auto_prior_store(Archive *file, AutoPrior *prior, const Knots *knots, bool has_groups) {
    if (file->is_loading) {
        *prior = auto_prior_new(knots);
        FREE(prior->heights);
        FREE(prior->kernel.parameters);
    }
    store_numbers(file, "heights", &prior->heights, 1, knots_count(knots));
    store_numbers(file, "parameters", &prior->kernel.parameters, 1, prior->kernel.parameter_count);
    for (size_t k = 0; k < prior->kernel.parameter_count; k++)
        archive_check(file, prior->kernel.parameters[k] > 0, "parameters");
    store_number(file, "noise", &prior->noise);
    archive_check(file, prior->noise > 0, "noise");
    if (has_groups)
        store_number(file, "group-variance", &prior->group_variance);
    archive_check(file, prior->group_variance >= 0, "group-variance");
}

void auto_prior_free(AutoPrior *prior) {
    FREE(prior->heights);
    kernel_free(&prior->kernel);
}

double *auto_prior_metric(const AutoPrior *prior, size_t p) {
    const double *theta = prior->kernel.parameters;
    double *scale = NEW(double, p);
    for (size_t d = 0; d < p; d++)
        for (Part part = 0; (size_t)part < STATIONARY_PARTS; part++)
            scale[d] += theta[variance_index(part, p)] * sqrt(theta[gamma_index(part, p, d)]);
    return scale;
}
