#include "model/kernels.h"

const char *const KERNEL_NAMES[] = {"rbf",      "linear",   "poly", "matern12",
                                    "matern32", "matern52", NULL};
const char *const SOLVER_NAMES[] = {"auto", "direct", "iterative", NULL};

static double variance_of_all_values(const Data *data) {
    const size_t values = data->n * data->p;
    const Moments own = values > 0 ? moments(data->x, values, 1) : (Moments){0};
    const double share = (double)values / team_total(data->team, (double)values);
    const double mean = team_total(data->team, share * own.mean);
    return team_total(data->team, share * (square(own.sd) + square(own.mean - mean)));
}

Status resolve_kernel(KernelSettings *settings, const Data *train) {
    if (!isnan(settings->gamma) || !isnan(settings->lengthscale))
        return SUCCESS;
    const double variance = settings->kind == KERNEL_LINEAR ? 0 : variance_of_all_values(train);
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

Kernel chosen_kernel(const KernelSettings *settings) {
    return (Kernel){settings->kind, chosen_gamma(settings), settings->degree, settings->coef0};
}

// γ times the features' variance is about 1 where the kernel tells near rows from far ones.
static void warn_of_gamma(const KernelSettings *settings, const Survey *survey) {
    const double variance = survey_variance(survey);
    const bool is_default = !isnan(settings->default_gamma);
    const double gamma = is_default ? settings->default_gamma : chosen_gamma(settings);
    const double reach = gamma * variance;
    if (variance == 0 || (is_default ? reach > 0.1 : reach > 1e-4 && reach < 1e4))
        return;
    warn_with(STANDARDIZE_OR_SET_GAMMA,
              "%s gamma, %.3g, is far from the %.3g that the features' spread suggests%s",
              is_default ? "the default" : "the given", gamma, 1 / variance,
              is_default ? ", as their means differ" : "");
}

void review_kernel(const KernelSettings *settings, const Survey *survey, bool learns_scale,
                   bool has_free_bias) {
    if (warn_of_far_features(survey) || warn_of_mixed_units(survey))
        return;
    if (kernel_is_stationary(&(Kernel){.kind = settings->kind})) {
        if (!learns_scale)
            warn_of_gamma(settings, survey);
    } else if (settings->kind != KERNEL_LINEAR || !has_free_bias) {
        warn_of_offsets(survey);
    }
}

void report_kernel(Report *report, const Kernel *kernel) {
    report_text(report, "kernel", KERNEL_NAMES[kernel->kind]);
    if (kernel->kind != KERNEL_LINEAR)
        report_number(report, "gamma", kernel->gamma);
    if (kernel_is_stationary(kernel))
        report_number(report, "lengthscale", sqrt(0.5 / kernel->gamma));
}

void report_solver(Report *report, const Ridge *ridge) {
    report_text(report, "solver", SOLVER_NAMES[ridge->solver]);
    report_count(report, "iterations", ridge->iterations);
    report_number(report, "residual", ridge->residual);
    report_number(report, "jitter", ridge->jitter);
}

void store_expansion(Archive *file, Expansion *f, size_t dim, size_t outputs) {
    f->dim = dim;
    f->outputs = outputs;
    store_choice(file, "kernel", &f->kernel.kind, KERNEL_NAMES);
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
