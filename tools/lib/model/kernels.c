#include "model/kernels.h"

#include "base/memory.h"
#include "numeric/whole.h"

const char *const SOLVER_NAMES[] = {"auto", "direct", "iterative", NULL};

Status resolve_kernel(KernelSettings *settings, const Data *train) {
    if (!isnan(settings->gamma) || !isnan(settings->lengthscale))
        return SUCCESS;
    const double variance = leaf_traits(settings->kind)->has_gamma ? whole_variance(train) : 0;
    settings->default_gamma = variance > 0 ? 1 / ((double)train->p * variance) : 1;
    if (!isnormal(settings->default_gamma))
        return failure(STANDARDIZE_FIRST, "the features' scale leaves no usable default gamma");
    return SUCCESS;
}

bool sets_kernel_scale(const KernelSettings *settings) {
    return !isnan(settings->gamma) || !isnan(settings->lengthscale) ||
           !isnan(settings->gamma_scale);
}

double chosen_gamma(const KernelSettings *settings) {
    if (!isnan(settings->gamma))
        return settings->gamma;
    if (!isnan(settings->lengthscale))
        return 0.5 / square(settings->lengthscale);
    return settings->default_gamma * (isnan(settings->gamma_scale) ? 1 : settings->gamma_scale);
}

Kernel chosen_kernel(const KernelSettings *settings, size_t gammas) {
    double *gamma = filled(gammas, chosen_gamma(settings));
    const Kernel kernel = kernel_of_leaf(
        (Leaf){.kind = settings->kind, .degree = settings->degree, .coef0 = settings->coef0}, gamma,
        gammas);
    free(gamma);
    return kernel;
}

bool is_affine(const KernelSettings *settings) {
    return !leaf_traits(settings->kind)->has_gamma;
}

// γ times the features' variance is about 1 where the kernel tells near rows from far ones.
static bool warn_of_gamma(const KernelSettings *settings, const Survey *survey) {
    const double variance = survey_variance(survey);
    const bool is_default = !isnan(settings->default_gamma);
    const double gamma = is_default ? settings->default_gamma : chosen_gamma(settings);
    const double reach = gamma * variance;
    if (variance == 0 || (is_default ? reach > 0.1 : reach > 1e-4 && reach < 1e4))
        return false;
    warn_with(STANDARDIZE_OR_SET_GAMMA,
              "%s gamma, %.3g, is far from the %.3g that the features' spread suggests%s",
              is_default ? "the default" : "the given", gamma, 1 / variance,
              is_default ? ", as their means differ" : "");
    return true;
}

bool review_kernel(const KernelSettings *settings, const Survey *survey, bool learns_scale,
                   bool has_free_bias) {
    if (warn_of_far_features(survey) || warn_of_mixed_units(survey))
        return true;
    if (leaf_traits(settings->kind)->is_stationary)
        return !learns_scale && warn_of_gamma(settings, survey);
    return !(has_free_bias && is_affine(settings)) && warn_of_offsets(survey);
}

void report_kernel(Report *report, const Kernel *kernel) {
    const int kind = kernel_sole_leaf(kernel)->kind;
    report_text(report, "kernel", KERNEL_NAMES[kind]);
    if (leaf_traits(kind)->has_gamma)
        report_number(report, "gamma", *kernel->parameters);
    if (leaf_traits(kind)->is_stationary)
        report_number(report, "lengthscale", sqrt(0.5 / *kernel->parameters));
}

void report_solver(Report *report, const RidgeSolve *solve) {
    report_text(report, "solver", SOLVER_NAMES[solve->solver]);
    report_count(report, "iterations", solve->iterations);
    report_number(report, "residual", solve->residual);
    report_number(report, "jitter", solve->jitter);
}
