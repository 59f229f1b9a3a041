#include "gp/auto/prior.h"

#include "base/memory.h"

#include <math.h>

AutoPrior auto_prior_new(const Knots *knots, Style style) {
    const size_t count = tabular_parameter_count(knots->p);
    const Leaf leaf = {.kind = KERNEL_TABULAR,
                       .tabular = {.codes = category_count(knots),
                                   .is_matern52 = style_traits(style)->is_matern52}};
    double *ones = filled(count, 1);
    const AutoPrior prior = {.heights = NEW(double, knots_count(knots)),
                             .kernel = kernel_of_leaf(leaf, ones, count)};
    FREE(ones);
    return prior;
}

static void store_in_place_of(Archive *file, const char *name, double **values, size_t count) {
    if (file->is_loading)
        FREE(*values);
    store_numbers(file, name, values, 1, count);
}

void auto_prior_store(Archive *file, AutoPrior *prior, const Knots *knots, Style style,
                      bool has_groups) {
    if (file->is_loading)
        *prior = auto_prior_new(knots, style);
    store_in_place_of(file, "heights", &prior->heights, knots_count(knots));
    store_in_place_of(file, "parameters", &prior->kernel.parameters, prior->kernel.parameter_count);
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

double *auto_prior_inputs(const AutoPrior *prior, const Knots *knots, const double *places,
                          size_t rows) {
    double *warped = warp(knots, prior->heights, places, rows);
    double *inputs = as_inputs(knots, warped, rows);
    FREE(warped);
    return inputs;
}

double *auto_prior_metric(const AutoPrior *prior, size_t p) {
    const double *theta = prior->kernel.parameters;
    double *scale = NEW(double, p);
    for (size_t d = 0; d < p; d++)
        for (Term term = 0; (size_t)term < STATIONARY_TERMS; term++)
            scale[d] += theta[tabular_variance_index(term, p)] *
                        sqrt(theta[tabular_gamma_index(term, p, d)]);
    return scale;
}
