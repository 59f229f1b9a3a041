#include "gp/mll/ascent.h"

#include "base/memory.h"
#include "data/robust.h"

#include <string.h>

enum { MOST_EVALUATIONS = 200 };

// The origin has length scales of the size of the data, and a prior variance of about 1.
static double *origin_for(const Leaf *leaf, const Data *data) {
    const bool is_stationary = leaf_traits(leaf->kind)->is_stationary;
    double *origin = NEW(double, 1 + leaf->parameter_count), spread = 0;
    for (size_t d = 0; d < data->p; d++) {
        const Moments m = robust_stats_of(data->x + d, data->n, data->p).inliers;
        spread = hypot(spread, is_stationary ? m.sd : hypot(m.sd, m.mean - leaf_origin(leaf, d)));
        if (leaf->parameter_count > 1 && m.sd > 0)
            origin[1 + d] = log(m.sd * sqrt((double)data->p));
    }
    const double size = spread > 0 ? log(spread) : 0;
    if (leaf->parameter_count == 0)
        origin[0] = -2 * size;
    else if (leaf->parameter_count == 1)
        origin[1] = size;
    return origin;
}

Surface surface_new(const Likelihood *likelihood, const Kernel *leaf, const Data *data) {
    return (Surface){.criterion.likelihood = likelihood,
                     .kernel = kernel_scaled(1, leaf),
                     .size = 1 + leaf->parameter_count,
                     .origin = origin_for(kernel_sole_leaf(leaf), data),
                     .is_tied = true,
                     .shortest = log(1e-4),
                     .first_nuisance = first_nuisance(likelihood, data)};
}

void surface_free(Surface *surface) {
    criterion_clear(&surface->criterion);
    kernel_free(&surface->kernel);
    FREE(surface->origin);
}

Position position_new(const Surface *surface, double amplitude, double scale) {
    const Position position = {filled(surface->size, scale), surface->first_nuisance,
                               .summit.log_likelihood = -INFINITY};
    position.x[0] = amplitude;
    return position;
}

void position_free(Position *position) {
    FREE(position->x);
}

bool keep_higher(const Surface *surface, Position *best, const Position *other) {
    if (!(other->summit.log_likelihood > best->summit.log_likelihood))
        return false;
    memcpy(best->x, other->x, surface->size * sizeof *best->x);
    best->nuisance = other->nuisance;
    best->summit = other->summit;
    return true;
}

// How many coordinates move on their own.
static size_t dimension_of(const Surface *surface) {
    return surface->is_tied ? min_size(surface->size, 2) : surface->size;
}

// The coordinate that sets parameter k.
static size_t leader_of(const Surface *surface, size_t k) {
    return min_size(k, dimension_of(surface) - 1);
}

static double value_at(const Surface *surface, const double *x, size_t k) {
    return exp(surface->origin[k] + x[leader_of(surface, k)]);
}

double *lengthscales_at(const Surface *surface, const double *x, size_t p) {
    double *lengthscale = filled(p, 1);
    if (surface->size > 1)
        for (size_t d = 0; d < p; d++)
            lengthscale[d] = value_at(surface, x, min_size(1 + d, surface->size - 1));
    return lengthscale;
}

const Kernel *kernel_at(Surface *surface, const double *x) {
    surface->kernel.parameters[0] = value_at(surface, x, 0);
    for (size_t k = 1; k < surface->size; k++)
        surface->kernel.parameters[k] = 0.5 / square(value_at(surface, x, k));
    return &surface->kernel;
}

static Evidence evidence_at(Surface *surface, const double *x, double *gradient) {
    progress("learning hyper-parameters", 1 - exp(-(double)surface->evaluations++ / 60));
    return criterion_at(&surface->criterion, kernel_at(surface, x), gradient);
}

void measure_height(Surface *surface, Position *position) {
    surface->criterion.nuisance = position->nuisance;
    position->summit = (Summit){evidence_at(surface, position->x, NULL).log_likelihood, false};
}

// As γ = 1/(2ℓ²), a slope by ln ℓ is −2 times that by ln γ.
static Evidence evaluate(const double *x, double *gradient, void *context) {
    Surface *surface = context;
    double *by_parameter = NEW(double, surface->size);
    const Evidence evidence = evidence_at(surface, x, by_parameter);
    memset(gradient, 0, dimension_of(surface) * sizeof *gradient);
    for (size_t k = 0; k < surface->size; k++)
        gradient[leader_of(surface, k)] += (k == 0 ? 1 : -2) * by_parameter[k];
    FREE(by_parameter);
    return evidence;
}

void ascend(Surface *surface, Position *position, double tolerance) {
    const size_t n = dimension_of(surface);
    double *lower = filled(n, surface->shortest), *upper = filled(n, log(1e4));
    lower[0] = log(1e-5);
    upper[0] = log(surface->criterion.likelihood->most_amplitude);
    const Climb climb = {.criterion = &surface->criterion,
                         .evaluate = evaluate,
                         .context = surface,
                         .dimension = n,
                         .lower = lower,
                         .upper = upper,
                         .tolerance = tolerance,
                         .most_evaluations = MOST_EVALUATIONS};
    position->summit = climb_criterion(&climb, position->x, &position->nuisance);
    for (size_t k = n; k < surface->size; k++)
        position->x[k] = position->x[n - 1];
    FREE(lower);
    FREE(upper);
}
