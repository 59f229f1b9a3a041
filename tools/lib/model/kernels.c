#include "model/kernels.h"

#include "base/memory.h"
#include "kernel/anatomy.h"
#include "kernel/expression.h"
#include "numeric/whole.h"

const char *const SOLVER_NAMES[] = {"auto", "direct", "iterative", NULL};

// Of each feature, about its mean or else about 0.
static double *mean_squares(const Data *data, bool is_centered) {
    double *means = NEW(double, data->p), *squares = NEW(double, data->p);
    const double rows = (double)whole_count(data, data->n);
    for (size_t k = 0; is_centered && k < data->n * data->p; k++)
        means[k % data->p] += data->x[k] / rows;
    whole_sums(data, means, data->p);
    for (size_t k = 0; k < data->n * data->p; k++)
        squares[k % data->p] += square(data->x[k] - means[k % data->p]) / rows;
    whole_sums(data, squares, data->p);
    free(means);
    return squares;
}

static Status fixed_expression(const char *text, const Data *data, Kernel *kernel) {
    Expression expression;
    Status status = expression_parse(text, &(Vocabulary){data->p, data->names, false}, &expression);
    *kernel = kernel_copy(&expression.kernel);
    expression_free(&expression);
    if (status.failed)
        return status;
    Parameter *parameters = kernel_parameters(kernel, data->p);
    double *variances = mean_squares(data, true), *squares = mean_squares(data, false);
    for (size_t k = 0; k < kernel->parameter_count; k++) {
        const Meaning meaning = parameters[k].meaning;
        const double spread =
            parameter_sum(kernel, &parameters[k], meaning == IS_RATE ? variances : squares);
        if (!isnan(kernel->parameters[k]))
            continue;
        if (meaning == IS_PERIOD)
            status = failure(NO_REMEDY, "the kernel's periodic needs its period, as in period=1, "
                                        "since it is not learned here");
        const bool has_unit = (meaning == IS_RATE || meaning == IS_GAIN) && isnormal(spread);
        kernel->parameters[k] = has_unit ? 1 / spread : meaning == IS_SHARPNESS ? 0.5 : 1;
    }
    free(parameters);
    free(variances);
    free(squares);
    return status;
}

Status resolve_kernel(KernelSettings *settings, const Data *train) {
    if (settings->expression) {
        Kernel kernel;
        const Status status = fixed_expression(settings->expression, train, &kernel);
        kernel_free(&kernel);
        return status;
    }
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

Kernel chosen_kernel(const KernelSettings *settings, const Data *data, size_t gammas) {
    if (settings->expression) {
        Kernel kernel;
        fixed_expression(settings->expression, data, &kernel);
        return kernel;
    }
    double *gamma = filled(gammas, chosen_gamma(settings));
    const Kernel kernel = kernel_of_leaf(
        (Leaf){.kind = settings->kind, .degree = settings->degree, .coef0 = settings->coef0}, gamma,
        gammas);
    free(gamma);
    return kernel;
}

bool is_affine(const KernelSettings *settings) {
    return !settings->expression && !leaf_traits(settings->kind)->has_gamma;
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

static bool warn_of_far_origin(const Kernel *kernel, const Survey *survey) {
    bool has_intercept = false;
    size_t count = 0, *terms = kernel_terms(kernel, &count);
    for (size_t t = 0; t < count; t++)
        has_intercept |= node_is_constant(&kernel->nodes[terms[t]]);
    free(terms);
    for (size_t d = 0; d < survey->data->p; d++) {
        const Moments m = survey->features[d].near;
        if (kernel_multiplies(kernel, d) && m.sd > 0 &&
            fabs(m.mean) > (has_intercept ? 1e3 : 10) * m.sd) {
            warn("column '%.200s' lies far from 0, where the kernel's linear or poly is tied down, "
                 "so it may miss the trend; %s",
                 survey->names[d],
                 has_intercept ? "count the column from a nearer origin"
                               : "add a term constant, or count the column from a nearer origin");
            return true;
        }
    }
    return false;
}

// A decimal year's days are shorter in a leap year.
static bool warn_of_short_period(const Kernel *kernel, const Survey *survey) {
    for (const Node *node = kernel->nodes; node < kernel->nodes + kernel->node_count; node++) {
        if (node->operation != NODE_LEAF || node->leaf.kind != KERNEL_PERIODIC)
            continue;
        const size_t d = leaf_column(&node->leaf, 0);
        const double period = kernel->parameters[node->leaf.first_parameter + 1],
                     mean = survey->features[d].near.mean;
        if (period < 0.05 && mean > 1900 && mean < 2100) {
            warn("if column '%.200s' is in decimal years, a cycle of a day or a week slips in each "
                 "leap year; give it in days",
                 survey->names[d]);
            return true;
        }
    }
    return false;
}

bool review_kernel(const KernelSettings *settings, const Kernel *kernel, const Survey *survey,
                   bool learns_scale, bool has_free_bias) {
    if (settings->expression) // its columns have their own scales
        return warn_of_far_origin(kernel, survey) || warn_of_short_period(kernel, survey);
    if (warn_of_far_features(survey) || warn_of_mixed_units(survey))
        return true;
    if (leaf_traits(settings->kind)->is_stationary)
        return !learns_scale && warn_of_gamma(settings, survey);
    return !(has_free_bias && is_affine(settings)) && warn_of_offsets(survey);
}

void report_kernel(Report *report, const Kernel *kernel, const Names *names) {
    if (!kernel_is_named(kernel)) {
        char *text = expression_text(kernel, names->features);
        report_text(report, "kernel", text);
        free(text);
        return;
    }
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
