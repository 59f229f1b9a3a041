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
    MultiStart multi;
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
static void set_coordinates(const NamedSearch *s, Coordinate *coordinates) {
    *coordinates = (Coordinate){.stretch = 1,
                                .origin = *s->origin,
                                .lower = log(LEAST_AMPLITUDE),
                                .upper = log(s->plan->likelihood->most_amplitude)};
    for (size_t k = 1; k <= s->leaf->parameter_count; k++)
        coordinates[k] = (Coordinate){.stretch = -0.5,
                                      .origin = log(0.5) - 2 * s->origin[k],
                                      .lower = s->shortest,
                                      .upper = log(LONGEST),
                                      .is_tied = s->is_tied && k > 1};
}

// Optimises every restart, and keeps the best.
static void optimize(NamedSearch *s, double tolerance) {
    for (size_t r = 0; r < s->multi.count; r++)
        set_coordinates(s, s->multi.restarts[r].coordinates);
    multi_start_optimize(&s->multi, tolerance, MOST_EVALUATIONS, 1);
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
    const Data *block = &s->multi.criterion.blocks->data;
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
static void scan(NamedSearch *s, Scan how, double from, double tolerance) {
    bool has_lead = false;
    for (size_t k = 0; from + (double)k * how.step < 0; k++)
        has_lead |= multi_start_challenge(&s->multi,
                                          start_at(s, how.amplitude, from + (double)k * how.step));
    if (has_lead)
        optimize(s, tolerance);
}

// The likelihood is flat wherever the length scale is much too long, so a restart from there calls
// everything noise. This looks at every scale down to the rows' spacing.
static void scan_length_scales(NamedSearch *s, double tolerance) {
    if (!kernel_is_stationary(s->leaf))
        return;
    const double spacing = log_spacing(s);
    s->shortest = fmin(s->shortest, spacing - 2);
    scan(s, COARSE_SCAN, spacing, tolerance);
    if (is_all_noise(&s->multi))
        scan(s, FINE_SCAN, spacing, tolerance);
}

// A thin sample cannot see structure finer than its spacing, but one dense neighbourhood can. Its
// best restart is taken out of the search.
static Restart search_neighborhood(NamedSearch *s) {
    const Data *data = s->plan->data;
    const size_t n = data->n, parts = max_size(1, n / PILOT_ROWS);
    double *metric = metric_at(s, NULL);
    size_t *order = neighborhood_order(data, metric, parts);
    criterion_add(&s->multi.criterion, data, order + parts / 2 * n / parts, n / parts);
    FREE(order);
    FREE(metric);
    multi_start_add(&s->multi, start_at(s, COARSE_SCAN.amplitude, log(NEIGHBORHOOD_START)));
    optimize(s, COARSE_TOLERANCE);
    scan_length_scales(s, COARSE_TOLERANCE);
    return s->multi.restarts[--s->multi.count];
}

static void use_sample(NamedSearch *s, size_t most) {
    criterion_clear(&s->multi.criterion);
    criterion_add_sample(&s->multi.criterion, s->plan->data, most, s->random);
}

// The likelihood often has a second peak that calls everything noise, hence several starts.
static void search_sample(NamedSearch *s, const Prior *given, bool starts_from_gamma) {
    const double noise = is_gaussian(s->plan->likelihood) ? given->noise : 1;
    const double amplitude = log(given->variance / noise) - *s->origin;
    use_sample(s, PILOT_ROWS);
    multi_start_add(&s->multi, start_at(s, amplitude, 0));
    multi_start_add(&s->multi, start_at(s, amplitude, log(SHORT_START)));
    if (starts_from_gamma && s->leaf->parameter_count > 0)
        multi_start_add(&s->multi,
                        start_at(s, amplitude, -log(2 * *s->leaf->parameters) / 2 - s->origin[1]));
    optimize(s, PILOT_TOLERANCE);
    if (!isfinite(s->multi.restarts->log_likelihood)) // the given amplitude left too little noise
        multi_start_challenge(&s->multi, start_at(s, 0, 0));
    scan_length_scales(s, PILOT_TOLERANCE);
}

// Returns the tolerance that suits all the rows.
static double use_all_rows(NamedSearch *s) {
    double *metric = metric_at(s, s->multi.restarts);
    const double tolerance = criterion_use_all(&s->multi.criterion, s->plan->data, metric,
                                               s->plan->neighbors, s->random);
    FREE(metric);
    return tolerance;
}

static double search_all_rows(NamedSearch *s) {
    const SearchPlan *plan = s->plan;
    const bool has_ard = s->leaf->parameter_count > 1;
    s->is_tied = false;
    if (criterion_needs_metric(plan->likelihood, plan->data->n, plan->neighbors) &&
        (has_ard || plan->neighbors == 0)) {
        use_sample(s, METRIC_ROWS);
        optimize(s, COARSE_TOLERANCE);
    }
    double tolerance = use_all_rows(s);
    if (s->multi.criterion.conditionals.count > 0 &&
        has_ard) { // the neighbours change with the scales
        optimize(s, 100 * tolerance);
        tolerance = use_all_rows(s);
    }
    optimize(s, tolerance);
    return tolerance;
}

Status learn_named_kernel(const SearchPlan *plan, bool starts_from_gamma, Prior *prior,
                          SearchOutcome *outcome) {
    NamedSearch s = {.plan = plan,
                     .leaf = &prior->kernel,
                     .multi.criterion.likelihood = plan->likelihood,
                     .random = random_new(plan->seed),
                     .origin = origin_for(kernel_sole_leaf(&prior->kernel), plan->data),
                     .shortest = log(SHORTEST),
                     .is_tied = true};
    const Restart local = search_neighborhood(&s);
    search_sample(&s, prior, starts_from_gamma);
    const double tolerance = search_all_rows(&s);
    if (multi_start_challenge(&s.multi, local))
        optimize(&s, tolerance);
    FREE(s.origin);
    random_free(s.random);
    return multi_start_finish(&s.multi, prior, outcome);
}
