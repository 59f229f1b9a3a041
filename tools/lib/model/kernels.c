#include "model/kernels.h"

#include "base/memory.h"
#include "data/allreduce.h"
#include "kernel/expression.h"
#include "kernel/origins.h"
#include "kernel/structure.h"

const char *const SOLVER_NAMES[] = {"auto", "direct", "iterative", NULL};

static const double NEGLIGIBLE_TREND = 1e-4; // a linear term's variance, beside the usual 1

void place_origins(const KernelSettings *settings, const Data *data, Kernel *kernel) {
    if (settings->keeps_origin || kernel_is_stationary(kernel))
        return;
    Moments *features = feature_moments(data);
    kernel_place_origins(kernel, features, data->p);
    FREE(features);
}

static Kernel named_kernel(const KernelSettings *settings, const Data *data, double gamma,
                           size_t gammas) {
    const Leaf leaf = {.kind = settings->kind,
                       .degree = settings->degree,
                       .coef0 = settings->kind == KERNEL_LINEAR ? 0 : settings->coef0};
    double *parameters = filled(gammas, gamma);
    Kernel kernel = kernel_of_leaf(leaf, parameters, gammas);
    FREE(parameters);
    place_origins(settings, data, &kernel);
    return kernel;
}

// The variance of all feature values together, each counted from the leaf's origin.
static double variance_about_origin(const Leaf *leaf, const Data *data) {
    if (leaf->origin_count == 0)
        return global_variance(data);
    Moments *features = feature_moments(data);
    double *means = NEW(double, data->p), within = 0;
    for (size_t d = 0; d < data->p; d++) {
        means[d] = features[d].mean - leaf->origin[d];
        within += square(features[d].sd) / (double)data->p;
    }
    const double between = square(moments(means, data->p, 1).sd);
    FREE(features);
    FREE(means);
    return within + between;
}

static Status fixed_expression(const KernelSettings *settings, const Data *data, Kernel *kernel) {
    Expression expression;
    Status status = expression_parse(settings->expression,
                                     &(Vocabulary){data->p, data->names, false}, &expression);
    *kernel = kernel_copy(&expression.kernel);
    expression_free(&expression);
    if (status.failed)
        return status;
    Parameter *parameters = kernel_parameters(kernel, data->p);
    place_origins(settings, data, kernel);
    Moments *features = feature_moments(data);
    for (size_t k = 0; k < kernel->parameter_count; k++) {
        const ParameterKind kind = parameters[k].kind;
        const double spread = parameter_spread(kernel, &parameters[k], features);
        if (!isnan(kernel->parameters[k]))
            continue;
        if (kind == PARAMETER_PERIOD)
            status = failure(NO_REMEDY, "the kernel's periodic needs its period, as in period=1, "
                                        "since it is not learned here");
        const bool has_unit =
            (kind == PARAMETER_DISTANCE_GAMMA || kind == PARAMETER_DOT_GAMMA) && isnormal(spread);
        kernel->parameters[k] = has_unit ? 1 / spread : kind == PARAMETER_PERIODIC_GAMMA ? 0.5 : 1;
    }
    FREE(parameters);
    FREE(features);
    return status;
}

Status resolve_kernel(KernelSettings *settings, const Data *train) {
    if (settings->expression) {
        Kernel kernel;
        const Status status = fixed_expression(settings, train, &kernel);
        kernel_free(&kernel);
        return status;
    }
    if (!isnan(settings->gamma) || !isnan(settings->lengthscale))
        return SUCCESS;
    Kernel kernel = named_kernel(settings, train, 1, 1);
    const double variance = leaf_traits(settings->kind)->has_gamma
                                ? variance_about_origin(kernel_sole_leaf(&kernel), train)
                                : 0;
    kernel_free(&kernel);
    settings->default_gamma = variance > 0 ? 1 / ((double)train->p * variance) : 1;
    if (!isnormal(settings->default_gamma))
        return failure(STANDARDIZE_FIRST, "the features' scale leaves no usable default gamma");
    return SUCCESS;
}

bool sets_kernel_scale(const KernelSettings *settings) {
    return !isnan(settings->gamma) || !isnan(settings->lengthscale) ||
           !isnan(settings->gamma_scale);
}

static double chosen_gamma(const KernelSettings *settings) {
    if (!isnan(settings->gamma))
        return settings->gamma;
    if (!isnan(settings->lengthscale))
        return 0.5 / square(settings->lengthscale);
    return settings->default_gamma * (isnan(settings->gamma_scale) ? 1 : settings->gamma_scale);
}

Kernel chosen_kernel(const KernelSettings *settings, const Data *data, size_t gammas) {
    if (settings->expression) {
        Kernel kernel;
        fixed_expression(settings, data, &kernel);
        return kernel;
    }
    return named_kernel(settings, data, chosen_gamma(settings), gammas);
}

bool is_affine(const KernelSettings *settings) {
    return !settings->expression && !leaf_traits(settings->kind)->has_gamma;
}

// γ times the features' variance is about 1 where the kernel tells near rows from far ones.
static bool warn_of_gamma(const KernelSettings *settings, const Diagnostics *diagnostics) {
    const double variance = diagnostics_variance(diagnostics);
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

// The variance that stands before a leaf, or 1.
static double variance_before(const Kernel *kernel, size_t node) {
    const Node *parent = &kernel->nodes[kernel_parent(kernel, node)];
    const Node *left = &kernel->nodes[parent->left];
    return parent->operation == NODE_PRODUCT && node_is_constant(left)
               ? kernel->parameters[left->leaf.first_parameter]
               : 1;
}

// `diagnostics` has only the leaf's own columns.
static bool warn_of_negligible_trend(double variance, const Diagnostics *diagnostics) {
    const double spread = diagnostics_variance(diagnostics);
    if (spread == 0 || variance * spread > NEGLIGIBLE_TREND || spread > NEGLIGIBLE_TREND)
        return false;
    warn_with(STANDARDIZE_FIRST,
              "column '%.200s' varies so little that the kernel's linear term hardly counts",
              *diagnostics->names);
    return true;
}

// For a leaf whose columns share one scale.
static bool review_leaf(const Kernel *kernel, size_t node, const Diagnostics *whole,
                        bool learns_scale) {
    const Leaf *leaf = &kernel->nodes[node].leaf;
    Data data = *whole->data;
    data.p = leaf_width(leaf, data.p);
    char **names = NEW(char *, data.p);
    RobustStats *features = NEW(RobustStats, data.p);
    for (size_t d = 0; d < data.p; d++) {
        names[d] = whole->names[leaf_column(leaf, d)];
        features[d] = whole->features[leaf_column(leaf, d)];
    }
    const Diagnostics own = {&data, names, whole->lines, features, whole->target};
    const bool has_warned = warn_of_feature_outliers(&own) || warn_of_mixed_units(&own) ||
                            (leaf->kind == KERNEL_LINEAR && !learns_scale &&
                             warn_of_negligible_trend(variance_before(kernel, node), &own));
    FREE(names);
    FREE(features);
    return has_warned;
}

static bool review_leaves(const Kernel *kernel, const Diagnostics *diagnostics, bool learns_scale) {
    for (size_t k = 0; k < kernel->node_count; k++) {
        const Node *node = &kernel->nodes[k];
        if (node->operation == NODE_LEAF && !node_is_constant(node) &&
            node->leaf.parameter_count <= 1 && review_leaf(kernel, k, diagnostics, learns_scale))
            return true;
    }
    return false;
}

// A decimal year's days are shorter in a leap year.
static bool warn_of_short_period(const Kernel *kernel, const Diagnostics *diagnostics) {
    for (const Node *node = kernel->nodes; node < kernel->nodes + kernel->node_count; node++) {
        if (node->operation != NODE_LEAF || node->leaf.kind != KERNEL_PERIODIC)
            continue;
        const size_t d = leaf_column(&node->leaf, 0);
        const double period = kernel->parameters[node->leaf.first_parameter + 1],
                     mean = diagnostics->features[d].inliers.mean;
        if (period < 0.05 && mean > 1900 && mean < 2100) {
            warn("if column '%.200s' is in decimal years, a cycle of a day or a week slips in each "
                 "leap year; give it in days",
                 diagnostics->names[d]);
            return true;
        }
    }
    return false;
}

bool review_kernel(const KernelSettings *settings, const Kernel *kernel,
                   const Diagnostics *diagnostics, bool learns_scale, bool has_free_bias) {
    if (settings->expression)
        return review_leaves(kernel, diagnostics, learns_scale) ||
               warn_of_short_period(kernel, diagnostics);
    if (warn_of_feature_outliers(diagnostics) || warn_of_mixed_units(diagnostics))
        return true;
    if (leaf_traits(settings->kind)->is_stationary)
        return !learns_scale && warn_of_gamma(settings, diagnostics);
    return settings->keeps_origin && !(has_free_bias && is_affine(settings)) &&
           warn_of_offsets(diagnostics);
}

void report_kernel(Report *report, const Kernel *kernel, const Names *names) {
    if (!kernel_is_named(kernel)) {
        char *text = expression_text(kernel, names->features);
        report_text(report, "kernel", text);
        FREE(text);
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
