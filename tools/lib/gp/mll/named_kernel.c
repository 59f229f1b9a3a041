#include "gp/mll/named_kernel.h"

#include "base/memory.h"
#include "gp/mll/ascent.h"
#include "kernel/neighborhoods.h"
#include "numeric/array.h"
#include "numeric/random.h"

enum {
    PILOT_ROWS = 400,
    METRIC_ROWS = 1500,
    PROBES = 51, // rows whose nearest neighbours show how close the rows lie
};

typedef struct {
    const Data *data;
    Surface surface;
    bool is_stationary;
    Random *random;
    size_t neighbors;
} Searcher;

static void use_sample(Searcher *s, size_t most) {
    criterion_clear(&s->surface.criterion);
    criterion_add_sample(&s->surface.criterion, s->data, most, s->random);
}

static double *metric_at(const Searcher *s, const Position *position) {
    double *metric = lengthscales_at(&s->surface, position->x, s->data->p);
    for (size_t d = 0; d < s->data->p; d++)
        metric[d] = 1 / metric[d];
    return metric;
}

// Returns the tolerance for a climb.
static double use_all_rows(Searcher *s, const Position *position) {
    double *metric = metric_at(s, position);
    const double tolerance =
        criterion_use_all(&s->surface.criterion, s->data, metric, s->neighbors, s->random);
    FREE(metric);
    return tolerance;
}

// The logarithm of the median distance from a row of the block to the nearest that differs from
// it, in the origin's length scales.
static double log_spacing(const Surface *surface) {
    const Data *block = &surface->criterion.blocks->data;
    const size_t p = block->p, probes = min_size(PROBES, block->n);
    Position origin = position_new(surface, 0, 0);
    double *nearest = filled(probes, 1), *lengthscale = lengthscales_at(surface, origin.x, p);
    for (size_t k = 0; k < probes; k++) {
        const double *probe = block->x + k * block->n / probes * p;
        for (size_t i = 0; i < block->n; i++) {
            double distance = 0;
            for (size_t d = 0; d < p; d++)
                distance += square((block->x[i * p + d] - probe[d]) / lengthscale[d]);
            if (distance > 0)
                nearest[k] = fmin(nearest[k], distance);
        }
    }
    double *sorted = sorted_copy(nearest, probes);
    const double spacing = log(quantile(sorted, probes, 0.5)) / 2;
    position_free(&origin);
    FREE(nearest);
    FREE(lengthscale);
    FREE(sorted);
    return fmax(spacing, log(1e-12));
}

// Tries length scales from e^`from` up to the origin's, and climbs from the highest if it leads.
static void scan(Surface *surface, double amplitude, double from, double step, double tolerance,
                 Position *best) {
    bool has_lead = false;
    for (size_t k = 0; from + (double)k * step < 0; k++) {
        Position trial = position_new(surface, amplitude, from + (double)k * step);
        measure_height(surface, &trial);
        has_lead |= keep_higher(surface, best, &trial);
        position_free(&trial);
    }
    if (has_lead)
        ascend(surface, best, tolerance);
}

// The likelihood is level wherever the length scale is much too long, so a climb from there calls
// everything noise. This looks at every scale down to the rows' spacing.
static void scan_scales(Searcher *s, double tolerance, Position *best) {
    Surface *surface = &s->surface;
    if (!s->is_stationary)
        return;
    const double spacing = log_spacing(surface);
    surface->shortest = fmin(surface->shortest, spacing - 2);
    scan(surface, 1, spacing, 1, tolerance, best);
    // A fast wave shows only to a kernel that allows little noise, and at the right scale.
    if (outcome_of(&surface->criterion, best->summit, best->nuisance).is_all_noise)
        scan(surface, 7, spacing, 0.4, tolerance, best);
}

static void climb_from(Surface *surface, double amplitude, double scale, double tolerance,
                       Position *best) {
    Position trial = position_new(surface, amplitude, scale);
    ascend(surface, &trial, tolerance);
    keep_higher(surface, best, &trial);
    position_free(&trial);
}

// A thin sample cannot see structure finer than its spacing, but one dense neighbourhood can.
static Position run_close_pilot(Searcher *s) {
    const size_t n = s->data->n, groups = max_size(1, n / PILOT_ROWS);
    Position best = position_new(&s->surface, 0, 0);
    double *metric = metric_at(s, &best);
    size_t *order = neighborhood_order(s->data, metric, groups);
    FREE(metric);
    criterion_add(&s->surface.criterion, s->data, order + groups / 2 * n / groups, n / groups);
    FREE(order);
    climb_from(&s->surface, 1, log(0.02), 0.5, &best);
    scan_scales(s, 0.5, &best);
    return best;
}

// The likelihood often has a second peak that calls everything noise, hence several starts.
static Position run_pilot(Searcher *s, const Prior *start, bool starts_from_gamma) {
    Surface *surface = &s->surface;
    const bool has_noise = surface->criterion.likelihood->has_noise;
    const double amplitude =
        log(start->variance / (has_noise ? start->noise : 1)) - surface->origin[0];
    Position best = position_new(surface, 0, 0);
    use_sample(s, PILOT_ROWS);
    climb_from(surface, amplitude, 0, 0.01, &best);
    climb_from(surface, amplitude, log(0.1), 0.01, &best);
    if (starts_from_gamma && surface->size > 1)
        climb_from(surface, amplitude, -log(2 * *start->kernel.parameters) / 2 - surface->origin[1],
                   0.01, &best);
    scan_scales(s, 0.01, &best);
    return best;
}

static void run_last_stages(Searcher *s, Position *close_up, Position *best) {
    Surface *surface = &s->surface;
    const bool has_own_scales = surface->size > 2;
    surface->is_tied = false;
    if (criterion_needs_metric(surface->criterion.likelihood, s->data->n, s->neighbors) &&
        (has_own_scales || s->neighbors == 0)) {
        use_sample(s, METRIC_ROWS);
        ascend(surface, best, 0.5);
    }
    double tolerance = use_all_rows(s, best);
    // The nearest rows change with the scales.
    if (surface->criterion.conditionals.count > 0 && has_own_scales) {
        ascend(surface, best, 100 * tolerance);
        tolerance = use_all_rows(s, best);
    }
    ascend(surface, best, tolerance);
    measure_height(surface, close_up);
    if (keep_higher(surface, best, close_up))
        ascend(surface, best, tolerance);
}

static void adopt(Surface *surface, const Position *best, Prior *prior) {
    const Kernel *found = kernel_at(surface, best->x);
    prior->variance = found->parameters[0];
    prior->noise = 0;
    prior->nuisance = surface->criterion.nuisance = best->nuisance;
    for (size_t k = 1; k < found->parameter_count; k++)
        prior->kernel.parameters[k - 1] = found->parameters[k];
    if (surface->criterion.likelihood->has_noise) {
        prior->noise = criterion_at(&surface->criterion, found, NULL).scale;
        prior->variance *= prior->noise;
        prior->nuisance.of[GROUP_VARIANCE] *= prior->noise;
    }
}

Status search_prior(const SearchPlan *plan, bool starts_from_gamma, Prior *prior,
                    SearchOutcome *outcome) {
    Searcher s = {plan->data, surface_new(plan->likelihood, &prior->kernel, plan->data),
                  leaf_traits(kernel_sole_leaf(&prior->kernel)->kind)->is_stationary,
                  random_new(plan->seed), plan->neighbors};
    Position close_up = run_close_pilot(&s), best = run_pilot(&s, prior, starts_from_gamma);
    run_last_stages(&s, &close_up, &best);
    *outcome = outcome_of(&s.surface.criterion, best.summit, best.nuisance);
    outcome->evaluations = s.surface.evaluations;
    adopt(&s.surface, &best, prior);
    position_free(&close_up);
    position_free(&best);
    surface_free(&s.surface);
    random_free(s.random);
    return outcome_status(outcome);
}
