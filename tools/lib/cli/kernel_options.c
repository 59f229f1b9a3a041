#include "cli/kernel_options.h"

#include "base/message.h"

enum { HIGHEST_DEGREE = 50 };

static const char *const KERNELS[] = {"rbf",      "linear",   "poly", "matern12",
                                      "matern32", "matern52", NULL};
static const char *const SOLVERS[] = {"auto", "direct", "iterative", NULL};

static Kernel kernel = {KERNEL_RBF, NAN, 3, 1};
static double lengthscale = NAN, gamma_scale = 1, default_gamma = NAN;
RidgeSettings ridge_settings = RIDGE_DEFAULTS;

const Option KERNEL_OPTIONS[] = {
    {"kernel", "KIND", "the kernel", .choice = &kernel.kind, .choices = KERNELS},
    {"gamma", "G",
     "the kernel's inverse squared width (default 1/(features x the variance of all "
     "train feature values))",
     .number = &kernel.gamma, .range = POSITIVE, .takes_list = true},
    {"lengthscale", "L", "the same as --gamma 1/(2L^2)", .number = &lengthscale,
     .range = BETWEEN(1e-150, 1e150), .takes_list = true},
    {"gamma-scale", "F", "gamma as a multiple of its default", .number = &gamma_scale,
     .range = BETWEEN(1e-9, 1e9), .takes_list = true},
    {"degree", "D", "of the poly kernel, (gamma x.z + coef0)^D", .count = &kernel.degree,
     .range = BETWEEN(1, HIGHEST_DEGREE), .takes_list = true},
    {"coef0", "C", "of the poly kernel", .number = &kernel.coef0, .range = NOT_NEGATIVE,
     .takes_list = true},
    {0}};

const Option SOLVER_OPTIONS[] = {
    {"solver", "NAME", "Cholesky, or preconditioned conjugate gradients",
     .choice = &ridge_settings.solver, .choices = SOLVERS},
    {"tolerance", "T", "the iterative solver's residual, relative to the target",
     .number = &ridge_settings.tolerance, .range = {0, 1, true, true}},
    {"max-iterations", "N", "of the iterative solver", .count = &ridge_settings.most_iterations,
     .range = BETWEEN(1, 1e9)},
    {0}};

void kernel_check_options(void) {
    options_exclude("gamma", "lengthscale");
    options_exclude("gamma", "gamma-scale");
    options_exclude("lengthscale", "gamma-scale");
    if (kernel.kind != KERNEL_POLY && (option_given("degree") || option_given("coef0")))
        fail_usage("--degree and --coef0 are for --kernel poly");
}

void kernel_prepare(const Data *train) {
    if (isnan(kernel.gamma) && isnan(lengthscale))
        default_gamma = kernel.kind == KERNEL_LINEAR ? 1 : kernel_default_gamma(train);
}

bool kernel_scale_is_given(void) {
    return option_given("gamma") || option_given("lengthscale") || option_given("gamma-scale");
}

Kernel chosen_kernel(void) {
    Kernel chosen = kernel;
    if (isnan(chosen.gamma))
        chosen.gamma =
            isnan(lengthscale) ? gamma_scale * default_gamma : 0.5 / (lengthscale * lengthscale);
    return chosen;
}

// γ times the features' variance is about 1 where the kernel tells near rows from far ones.
static void warn_of_gamma(const Survey *survey) {
    const double variance = survey_variance(survey);
    const bool is_default = !isnan(default_gamma);
    const double gamma = is_default ? default_gamma : chosen_kernel().gamma,
                 reach = gamma * variance;
    if (variance == 0 || (is_default ? reach > 0.1 : reach > 1e-4 && reach < 1e4))
        return;
    warn("%s gamma, %.3g, is far from the %.3g that the features' spread suggests%s; run "
         "standardize first, or set --gamma",
         is_default ? "the default" : "the given", gamma, 1 / variance,
         is_default ? ", as their means differ" : "");
}

void review_kernel(const Survey *survey, bool learns_scale, bool has_free_bias) {
    if (warn_of_far_features(survey) || warn_of_mixed_units(survey))
        return;
    if (kernel_is_stationary(&kernel)) {
        if (!learns_scale)
            warn_of_gamma(survey);
    } else if (kernel.kind != KERNEL_LINEAR || !has_free_bias) {
        warn_of_offsets(survey);
    }
}

void report_kernel(Report *report, const Kernel *used) {
    report_text(report, "kernel", KERNELS[used->kind]);
    if (used->kind != KERNEL_LINEAR)
        report_number(report, "gamma", used->gamma);
    if (kernel_is_stationary(used))
        report_number(report, "lengthscale", sqrt(0.5 / used->gamma));
}

void report_solver(Report *report, const Ridge *ridge) {
    report_text(report, "solver", SOLVERS[ridge->solver]);
    report_count(report, "iterations", ridge->iterations);
    report_number(report, "residual", ridge->residual);
    report_number(report, "jitter", ridge->jitter);
}

void store_expansion(Archive *file, Expansion *f, size_t dim, size_t outputs) {
    f->dim = dim;
    f->outputs = outputs;
    store_choice(file, "kernel", &f->kernel.kind, KERNELS);
    store_number(file, "gamma", &f->kernel.gamma);
    archive_check(file, f->kernel.gamma > 0, "gamma");
    store_count(file, "degree", &f->kernel.degree);
    archive_check(file, f->kernel.degree >= 1 && f->kernel.degree <= HIGHEST_DEGREE, "degree");
    store_number(file, "coef0", &f->kernel.coef0);
    bool has_origin = f->origin != NULL;
    if (file->version >= 2)
        store_flag(file, "has-origin", &has_origin);
    if (has_origin)
        store_numbers(file, "origin", &f->origin, 1, dim);
    store_count(file, "centers", &f->count);
    store_numbers(file, "center", &f->centers, f->count, dim);
    store_numbers(file, "coefficients", &f->coefficients, outputs, f->count);
    store_numbers(file, "bias", &f->bias, 1, outputs);
}
