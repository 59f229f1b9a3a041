#include "gp/auto/prior.h"

#include "base/memory.h"

#include <math.h>

static const Leaf LEAVES[TERMS] = {[TERM_MATERN12] = {.kind = KERNEL_MATERN12},
                                   [TERM_MATERN32] = {.kind = KERNEL_MATERN32},
                                   [TERM_LAPLACE] = {.kind = KERNEL_LAPLACE},
                                   [TERM_BROWNIAN] = {.kind = KERNEL_BROWNIAN},
                                   [TERM_LINEAR] = {.kind = KERNEL_POLY, .degree = 1, .coef0 = 1}};

static Kernel kernel_of_term(Term term, size_t p) {
    double *ones = filled(p, 1);
    Kernel leaf = kernel_of_leaf(LEAVES[term], ones, p);
    FREE(ones);
    if ((size_t)term >= STATIONARY_TERMS)
        return leaf;
    const Kernel scaled = kernel_scaled(1, &leaf);
    kernel_free(&leaf);
    return scaled;
}

AutoPrior auto_prior_new(const Knots *knots) {
    AutoPrior prior = {.heights = NEW(double, knots_count(knots)),
                       .kernel = kernel_of_term(0, knots->p)};
    for (Term term = 1; term < TERMS; term++) {
        Kernel next = kernel_of_term(term, knots->p);
        prior.kernel = kernel_join_and_free(NODE_SUM, &prior.kernel, &next);
    }
    return prior;
}

size_t variance_index(Term term, size_t p) {
    return term * (p + 1);
}

size_t gamma_index(Term term, size_t p, size_t d) {
    return term * p + min_size(term + 1, STATIONARY_TERMS) + d;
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
        for (Term term = 0; (size_t)term < STATIONARY_TERMS; term++)
            scale[d] += theta[variance_index(term, p)] * sqrt(theta[gamma_index(term, p, d)]);
    return scale;
}
