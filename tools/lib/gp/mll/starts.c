#include "gp/mll/starts.h"

#include "base/memory.h"
#include "data/robust.h"
#include "kernel/matrices.h"
#include "kernel/origins.h"
#include "numeric/array.h"

enum { SAMPLE_ROWS = 400 };

static const double RANGE_IN_SDS = 3.5; // as for a uniform variable
static const double NOISE_SHARE = 0.25; // of the least semivariance, to start with

static double gamma_of(double length) {
    return 0.5 / square(length);
}

// A length scale starts between about the gap from a row to the next, and the width of them all.
static Bounds bounds_of_length(const Starts *starts, const Parameter *parameter,
                               const Moments *features) {
    const Leaf *leaf = &starts->given->nodes[parameter->node].leaf;
    const double width = (double)leaf_width(leaf, starts->data->p);
    const double spread = sqrt(parameter_spread(starts->given, parameter, features) * width /
                               (double)parameter->count);
    const double range = RANGE_IN_SDS * (spread > 0 ? spread : 1),
                 gap = range / pow((double)starts->data->n, 1 / width);
    return (Bounds){.least = gamma_of(1e3 * range),
                    .most = gamma_of(gap / 30),
                    .stretch = 0.5,
                    .shortest = fmin(2 * gap, range / 10),
                    .longest = range};
}

static Bounds bounds_of_period(const Starts *starts, size_t k, const Moments *features,
                               Random *random) {
    const Parameter *parameter = &starts->parameters[k];
    const double given = starts->given->parameters[k];
    Bounds bounds = {.period_count = 1, .periods = {given}};
    if (isnan(given))
        bounds.period_count =
            find_periods(starts->data, leaf_column(&starts->given->nodes[parameter->node].leaf, 0),
                         random, bounds.periods);
    bounds.least = smallest(bounds.periods, bounds.period_count) / 2;
    bounds.most = largest(bounds.periods, bounds.period_count) * 2;
    bounds.stretch = 1 + 2 * M_PI * sqrt(parameter_spread(starts->given, parameter, features)) /
                             bounds.periods[0];
    return bounds;
}

static Bounds bounds_of(const Starts *starts, size_t k, const Moments *features, Random *random) {
    const Parameter *parameter = &starts->parameters[k];
    const double size = fmax(parameter_spread(starts->given, parameter, features), 1e-100);
    switch (parameter->kind) {
    case PARAMETER_DISTANCE_GAMMA:
        return bounds_of_length(starts, parameter, features);
    case PARAMETER_PERIOD:
        return bounds_of_period(starts, k, features, random);
    case PARAMETER_PERIODIC_GAMMA:
        return (Bounds){.least = gamma_of(100),
                        .most = gamma_of(0.02),
                        .stretch = 0.5,
                        .shortest = 0.5,
                        .longest = 2};
    case PARAMETER_DOT_GAMMA:
        return (Bounds){.least = 1e-6 / size,
                        .most = 1e6 / size,
                        .stretch = 1,
                        .shortest = sqrt(size / 2),
                        .longest = sqrt(size / 2)};
    case PARAMETER_ALPHA:
        return (Bounds){.least = 1e-3, .most = 1e4, .stretch = 1};
    case PARAMETER_VARIANCE:
        break;
    }
    return (Bounds){.most = INFINITY, .stretch = 1}; // its bounds depend on its start
}

Starts starts_new(const Kernel *given, const Data *data, Random *random) {
    const size_t count = min_size(SAMPLE_ROWS, data->n);
    size_t *rows = random_subset(random, data->n, count);
    Starts starts = {.given = given,
                     .data = data,
                     .parameters = kernel_parameters(given, data->p),
                     .bounds = NEW(Bounds, given->parameter_count),
                     .sample = data_subset(data, rows, count)};
    Moments *features = NEW(Moments, data->p);
    for (size_t d = 0; d < data->p; d++)
        features[d] = robust_stats_of(data->x + d, data->n, data->p).inliers;
    for (size_t k = 0; k < given->parameter_count; k++)
        starts.bounds[k] = bounds_of(&starts, k, features, random);
    FREE(features);
    FREE(rows);
    return starts;
}

void starts_free(Starts *starts) {
    FREE(starts->parameters);
    FREE(starts->bounds);
    data_free(&starts->sample);
}

// A leaf that multiplies a periodic one is there to let the cycle change slowly.
static bool multiplies_a_cycle(const Kernel *kernel, size_t node) {
    while (node != kernel_root(kernel) &&
           kernel->nodes[kernel_parent(kernel, node)].operation == NODE_PRODUCT)
        node = kernel_parent(kernel, node);
    Kernel product = kernel_subtree(kernel, node);
    bool has_cycle = false;
    for (size_t k = 0; k < product.node_count; k++)
        has_cycle |= product.nodes[k].operation == NODE_LEAF &&
                     product.nodes[k].leaf.kind == KERNEL_PERIODIC;
    kernel_free(&product);
    return has_cycle;
}

// Whether it is one of the length scales that start spread out, from long to short.
static bool is_spread_out(const Starts *starts, size_t k) {
    const Parameter *parameter = &starts->parameters[k];
    return parameter->kind == PARAMETER_DISTANCE_GAMMA && parameter->first == 0 &&
           !multiplies_a_cycle(starts->given, parameter->node);
}

// Each parameter's position runs from 0 for its longest length to 1 for its shortest.
static double *positions_for(const Starts *starts, size_t number, Random *random) {
    const size_t count = starts->given->parameter_count;
    double *position = NEW(double, count), strata = 0, stratum = 0;
    for (size_t k = 0; k < count; k++)
        strata += is_spread_out(starts, k);
    for (size_t k = 0; k < count; k++)
        if (starts->parameters[k].first > 0)
            position[k] = position[k - 1];
        else if (is_spread_out(starts, k) && number % 2 == 0)
            position[k] = (stratum++ + (number == 0 ? 0.4 : random_uniform(random))) / strata;
        else if (is_spread_out(starts, k) || starts->parameters[k].kind == PARAMETER_PERIODIC_GAMMA)
            position[k] = number == 0 ? 0.5 : random_uniform(random);
    return position;
}

// A term's variance starts at the variogram at its length scale, over the term's own size. That is
// half the mean squared difference of the targets between the rows that the term ties together.
static double variance_for(const Starts *starts, const Kernel *term, bool has_noise,
                           double *semivariance) {
    const Data *sample = &starts->sample;
    const Matrix k = matrix_new(sample->n, sample->n);
    Points points = points_new(term, sample->x, sample->n, sample->p);
    kernel_gram(&points, k);
    double size = 0, mass = 0, total = 0;
    for (size_t j = 0; j < sample->n; j++) {
        size += *entry(k, j, j) / (double)sample->n;
        for (size_t i = j + 1; i < sample->n; i++) {
            mass += *entry(k, i, j);
            total += *entry(k, i, j) * square(sample->y[i] - sample->y[j]) / 2;
        }
    }
    points_free(&points);
    matrix_free(k);
    const double own =
        has_noise && kernel_is_stationary(term) && total > 0 ? fmax(total / mass, 1e-6) : 1;
    *semivariance = fmin(*semivariance, own);
    return size > 0 && isfinite(size) ? own / size : 1;
}

double starts_draw(const Starts *starts, size_t number, bool has_noise, Random *random,
                   Kernel *kernel) {
    const double *given = starts->given->parameters;
    double *position = positions_for(starts, number, random), semivariance = 1;
    for (size_t k = 0; k < kernel->parameter_count; k++) {
        const Bounds *bounds = &starts->bounds[k];
        const double length =
            bounds->longest * pow(bounds->shortest / bounds->longest, position[k]);
        const double guess =
            bounds->period_count
                ? bounds->periods[(number / 2 + k * (number / 8)) % bounds->period_count]
            : bounds->longest > 0 ? gamma_of(length)
                                  : 1;
        kernel->parameters[k] = isnan(given[k]) ? guess : given[k];
    }
    for (size_t k = 0; k < kernel->parameter_count; k++) {
        if (starts->parameters[k].kind != PARAMETER_VARIANCE || !isnan(given[k]))
            continue;
        const size_t node = starts->parameters[k].node, parent = kernel_parent(kernel, node);
        const bool is_alone = kernel->nodes[parent].operation != NODE_PRODUCT;
        Kernel term = kernel_subtree(kernel, is_alone ? node : parent);
        kernel->parameters[k] =
            is_alone ? 1 : variance_for(starts, &term, has_noise, &semivariance);
        kernel_free(&term);
    }
    FREE(position);
    return NOISE_SHARE * semivariance;
}
