// The coordinates are the logarithms of the amplitude and of the length scales, relative to the
// data's own scale, so units do not matter. At 0 the length scales are of the size of the data, and
// the prior variance is about 1.
#include "gp/mll/named_kernel.h"

#include "base/memory.h"
#include "data/robust.h"
#include "kernel/neighborhoods.h"
#include "kernel/structure.h"
#include "numeric/array.h"

enum {
    PILOT_ROWS = 400,
    METRIC_ROWS = 1500,
    PROBES = 51, // rows whose nearest neighbours show how close the rows lie
    MOST_EVALUATIONS = 200,
};

static const double LEAST_AMPLITUDE = 1e-5, SHORTEST = 1e-4, LONGEST = 1e4;
static const double COARSE_TOLERANCE = 0.5, PILOT_TOLERANCE = 0.01; // in nats
// The length scales that restarts begin from, besides the origin's.
static const double SHORT_START = 0.1, NEIGHBORHOOD_START = 0.02;

// A scan's amplitude, and its step in the length scale, as logarithms. A fast wave shows only to a
// kernel that allows little noise, and at the right scale, so there is a fine scan as well.
typedef struct {
    double amplitude, step;
} Scan;

static const Scan COARSE_SCAN = {.amplitude = 1, .step = 1},
                  FINE_SCAN = {.amplitude = 7, .step = 0.4};

typedef struct {
    const SearchPlan *plan;
    const Kernel *leaf; // with one γ, or one for each feature, or none
    Criterion criterion;
    Random *random;
    double *origin;  // the logarithms of the amplitude and of each length scale, at 0
    double shortest; // the lower bound of a length scale's coordinate
    bool is_tied;    // the length scales move together
} NamedSearch;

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

// All length scales have the same coordinate.
static Restart start_at(const NamedSearch *s, double amplitude, double length) {
    Restart restart = restart_new(s->plan, s->leaf, exp(*s->origin + amplitude));
    for (size_t k = 1; k <= s->leaf->parameter_count; k++)
        restart.at.kernel.parameters[k] = 0.5 / square(exp(s->origin[k] + length));
    return restart;
}

// As γ = 1/(2ℓ²), ln ℓ is −½ ln γ and a constant.
static void optimize(NamedSearch *s, Restart *restart, double tolerance) {
    *restart->coordinates = (Coordinate){.stretch = 1,
                                         .origin = *s->origin,
                                         .lower = log(LEAST_AMPLITUDE),
                                         .upper = log(s->plan->likelihood->most_amplitude)};
    for (size_t k = 1; k <= s->leaf->parameter_count; k++)
        restart->coordinates[k] = (Coordinate){.stretch = -0.5,
                                               .origin = log(0.5) - 2 * s->origin[k],
                                               .lower = s->shortest,
                                               .upper = log(LONGEST),
                                               .is_tied = s->is_tied && k > 1};
    restart_optimize(restart, &s->criterion, tolerance, MOST_EVALUATIONS);
}

// Frees the worse of the two, and returns whether `other` was the better.
static bool keep_better(Restart *best, Restart other) {
    const bool is_better = other.log_likelihood > best->log_likelihood;
    restart_free(is_better ? best : &other);
    if (is_better)
        *best = other;
    return is_better;
}

static void try_start(NamedSearch *s, double amplitude, double length, double tolerance,
                      Restart *best) {
    Restart restart = start_at(s, amplitude, length);
    optimize(s, &restart, tolerance);
    keep_better(best, restart);
}

// One over each feature's length scale: the restart's, or without one the origin's.
static double *metric_at(const NamedSearch *s, const Restart *restart) {
    const size_t count = s->leaf->parameter_count;
    double *metric = filled(s->plan->data->p, 1);
    for (size_t d = 0; count > 0 && d < s->plan->data->p; d++) {
        const size_t k = min_size(1 + d, count);
        metric[d] = restart ? sqrt(2 * restart->at.kernel.parameters[k]) : 1 / exp(s->origin[k]);
    }
    return metric;
}

// The logarithm of the median distance from a row of the block to the nearest that differs from
// it, in the origin's length scales.
static double log_spacing(const NamedSearch *s) {
    const Data *block = criterion_block(&s->criterion, 0);
    const size_t p = block->p, probes = min_size(PROBES, block->n);
    double *nearest = filled(probes, 1), *metric = metric_at(s, NULL);
    for (size_t k = 0; k < probes; k++) {
        const double *probe = block->x + k * block->n / probes * p;
        for (size_t i = 0; i < block->n; i++) {
            double distance = 0;
            for (size_t d = 0; d < p; d++)
                distance += square((block->x[i * p + d] - probe[d]) * metric[d]);
            if (distance > 0)
                nearest[k] = fmin(nearest[k], distance);
        }
    }
    double *sorted = sorted_copy(nearest, probes);
    const double spacing = log(quantile(sorted, probes, 0.5)) / 2;
    FREE(nearest);
    FREE(metric);
    FREE(sorted);
    return fmax(spacing, log(1e-12));
}

// Tries length scales from e^`from` up to the origin's, and optimises from the best if it leads.
static void scan(NamedSearch *s, Scan how, double from, double tolerance, Restart *best) {
    bool has_lead = false;
    for (size_t k = 0; from + (double)k * how.step < 0; k++) {
        Restart restart = start_at(s, how.amplitude, from + (double)k * how.step);
        restart_evaluate(&restart, &s->criterion);
        has_lead |= keep_better(best, restart);
    }
    if (has_lead)
        optimize(s, best, tolerance);
}

// The likelihood is flat wherever the length scale is much too long, so a restart from there calls
// everything noise. This looks at every scale down to the rows' spacing.
static void scan_length_scales(NamedSearch *s, double tolerance, Restart *best) {
    if (!kernel_is_stationary(s->leaf))
        return;
    const double spacing = log_spacing(s);
    s->shortest = fmin(s->shortest, spacing - 2);
    scan(s, COARSE_SCAN, spacing, tolerance, best);
    if (is_all_noise(best, &s->criterion))
        scan(s, FINE_SCAN, spacing, tolerance, best);
}

// A thin sample cannot see structure finer than its spacing, but one dense neighbourhood can.
static Restart search_neighborhood(NamedSearch *s) {
    const Data *data = s->plan->data;
    const size_t n = data->n, parts = max_size(1, n / PILOT_ROWS);
    double *metric = metric_at(s, NULL);
    size_t *order = neighborhood_order(data, metric, parts);
    criterion_add(&s->criterion, data, order + parts / 2 * n / parts, n / parts);
    FREE(order);
    FREE(metric);
    Restart best = start_at(s, 0, 0);
    try_start(s, COARSE_SCAN.amplitude, log(NEIGHBORHOOD_START), COARSE_TOLERANCE, &best);
    scan_length_scales(s, COARSE_TOLERANCE, &best);
    return best;
}

static void use_sample(NamedSearch *s, size_t most) {
    criterion_clear(&s->criterion);
    criterion_add_sample(&s->criterion, s->plan->data, most, s->random);
}

// The likelihood often has a second peak that calls everything noise, hence several starts.
static Restart search_sample(NamedSearch *s, const Prior *given, bool starts_from_gamma) {
    const double noise = is_gaussian(s->plan->likelihood) ? given->noise : 1;
    const double amplitude = log(given->variance / noise) - *s->origin;
    Restart best = start_at(s, 0, 0);
    use_sample(s, PILOT_ROWS);
    try_start(s, amplitude, 0, PILOT_TOLERANCE, &best);
    try_start(s, amplitude, log(SHORT_START), PILOT_TOLERANCE, &best);
    if (starts_from_gamma && s->leaf->parameter_count > 0)
        try_start(s, amplitude, -log(2 * *s->leaf->parameters) / 2 - s->origin[1], PILOT_TOLERANCE,
                  &best);
    scan_length_scales(s, PILOT_TOLERANCE, &best);
    return best;
}

// Returns the tolerance that suits them.
static double use_all_rows(NamedSearch *s, const Restart *restart) {
    double *metric = metric_at(s, restart);
    const double tolerance =
        criterion_use_all(&s->criterion, s->plan->data, metric, s->plan->neighbors, s->random);
    FREE(metric);
    return tolerance;
}

static double search_all_rows(NamedSearch *s, Restart *best) {
    const SearchPlan *plan = s->plan;
    const bool has_ard = s->leaf->parameter_count > 1;
    s->is_tied = false;
    if (criterion_needs_metric(plan->likelihood, plan->data->n, plan->neighbors) &&
        (has_ard || plan->neighbors == 0)) {
        use_sample(s, METRIC_ROWS);
        optimize(s, best, COARSE_TOLERANCE);
    }
    double tolerance = use_all_rows(s, best);
    if (s->criterion.conditionals.count > 0 && has_ard) { // the neighbours change with the scales
        optimize(s, best, 100 * tolerance);
        tolerance = use_all_rows(s, best);
    }
    optimize(s, best, tolerance);
    return tolerance;
}

Status learn_named_kernel(const SearchPlan *plan, bool starts_from_gamma, Prior *prior,
                          SearchOutcome *outcome) {
    NamedSearch s = {.plan = plan,
                     .leaf = &prior->kernel,
                     .criterion.likelihood = plan->likelihood,
                     .random = random_new(plan->seed),
                     .origin = origin_for(kernel_sole_leaf(&prior->kernel), plan->data),
                     .shortest = log(SHORTEST),
                     .is_tied = true};
    Restart local = search_neighborhood(&s), best = search_sample(&s, prior, starts_from_gamma);
    const double tolerance = search_all_rows(&s, &best);
    restart_evaluate(&local, &s.criterion);
    if (keep_better(&best, local))
        optimize(&s, &best, tolerance);
    const Status status = restart_finish(&best, &s.criterion, prior, outcome);
    restart_free(&best);
    criterion_clear(&s.criterion);
    FREE(s.origin);
    random_free(s.random);
    return status;
}
