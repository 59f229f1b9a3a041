#include "gp/mll/composite_kernel.h"

#include "gp/mll/starts.h"
#include "gp/vecchia.h"
#include "numeric/array.h"

enum {
    FINALISTS = 4,
    PILOT_ROWS = 500,
    FEW_EVALUATIONS = 30,
    MOST_EVALUATIONS = 300,
};

static const double PILOT_TOLERANCE = 0.005; // in nats
static const double LEAST_NOISE = 1e-9, MOST_NOISE = 10;
static const double REDRAWN_SHARE = 0.03; // of the variance that a term would have on its own
static const double LOWEST_VARIANCE = 1e-9, HIGHEST_VARIANCE = 1e5; // as multiples of its start

// A restart's kernel is 1/noise times the expression, and its scale is the noise.
typedef struct {
    const SearchPlan *plan;
    const Prior *given;
    const bool *is_held;
    Random *random;
    Starts starts;
    MultiStart multi;
} CompositeSearch;

// The bounds widen to hold the start.
static Coordinate coordinate_for(double start, double least, double most, double stretch) {
    return (Coordinate){.stretch = stretch,
                        .lower = stretch * log(fmin(least, start)),
                        .upper = stretch * log(fmax(most, start))};
}

static Restart draw_restart(const CompositeSearch *s, size_t number) {
    const bool has_noise = is_gaussian(s->plan->likelihood);
    Kernel drawn = kernel_copy(s->starts.given);
    const double guess = starts_draw(&s->starts, number, has_noise, s->random, &drawn);
    const double noise = number == 1 ? fmax(s->given->noise, LEAST_NOISE) : guess;
    Restart restart = restart_new(s->plan, &drawn, has_noise ? 1 / noise : 1);
    if (has_noise) {
        restart.at.scale = noise;
        *restart.coordinates = coordinate_for(1 / noise, 1 / MOST_NOISE, 1 / LEAST_NOISE, 1);
    }
    for (size_t k = 0; k < drawn.parameter_count; k++) {
        const Bounds *bounds = &s->starts.bounds[k];
        const double start = drawn.parameters[k];
        if (!s->is_held[k])
            restart.coordinates[k + 1] =
                s->starts.parameters[k].kind == PARAMETER_VARIANCE
                    ? coordinate_for(start, LOWEST_VARIANCE * start, HIGHEST_VARIANCE * start, 1)
                    : coordinate_for(start, bounds->least, bounds->most, bounds->stretch);
    }
    kernel_free(&drawn);
    return restart;
}

// The pilot is all rows, or else a thin sample for the long range and a dense patch for the short.
static void use_pilot(CompositeSearch *s) {
    const Data *data = s->plan->data;
    Criterion *pilot = &s->multi.criterion;
    Random *random = random_new(s->plan->seed);
    criterion_add_sample(pilot, data, data->n > PILOT_ROWS ? PILOT_ROWS / 2 : data->n, random);
    if (data->n > PILOT_ROWS) {
        double *metric = neighbor_metric(&s->multi.restarts->at.kernel, data->x, data->n, data->p);
        criterion_add_neighborhoods(pilot, data, metric, PILOT_ROWS / 2, 1, random);
        FREE(metric);
    }
    random_free(random);
}

// The restarts take a few steps, the best of them converge, and one is left.
static void search_pilot(MultiStart *multi) {
    const Stretch whole = progress_stretch();
    progress_part(whole, 0, 2);
    multi_start_optimize(multi, PILOT_TOLERANCE, FEW_EVALUATIONS, FINALISTS);
    progress_part(whole, 1, 2);
    multi_start_optimize(multi, PILOT_TOLERANCE, MOST_EVALUATIONS, 1);
}

// Two terms often explain the same structure and leave another unexplained. So this adds copies of
// the leader, each with one term drawn afresh.
static void redraw_terms(CompositeSearch *s) {
    const Kernel *given = s->starts.given;
    const Hyperparameters *leader = &s->multi.restarts->at;
    size_t count = 0, *terms = kernel_terms(given, &count);
    for (size_t r = 1; count > 1 && r < MOST_RESTARTS; r++) {
        const size_t t = r % count;
        Restart restart = draw_restart(s, 2 * r + 1);
        restart.at.nuisance = leader->nuisance;
        double *own = restart.at.kernel.parameters;
        *own = *leader->kernel.parameters;
        for (size_t k = 0; k < given->parameter_count; k++) {
            const Parameter *parameter = &s->starts.parameters[k];
            if (parameter->node > terms[t] || (t > 0 && parameter->node <= terms[t - 1]))
                own[k + 1] = leader->kernel.parameters[k + 1];
            else if (parameter->kind == PARAMETER_VARIANCE && isnan(given->parameters[k]))
                own[k + 1] *= REDRAWN_SHARE;
        }
        multi_start_add(&s->multi, restart);
    }
    FREE(terms);
}

static void search_all_rows(CompositeSearch *s) {
    const Data *data = s->plan->data;
    Criterion *criterion = &s->multi.criterion;
    double *metric = neighbor_metric(&s->multi.restarts->at.kernel, data->x, data->n, data->p);
    const double tolerance =
        criterion_use_all(criterion, data, metric, s->plan->neighbors, s->random);
    if (criterion->count > 1) // neighbourhoods alone cannot see the long range
        criterion_add_sample(criterion, data, 2 * PILOT_ROWS, s->random);
    s->multi.side_by_side = false;
    multi_start_optimize(&s->multi, tolerance, MOST_EVALUATIONS, 1);
    FREE(metric);
}

Status learn_composite_kernel(const SearchPlan *plan, const bool *is_held, Prior *prior,
                              SearchOutcome *outcome) {
    CompositeSearch s = {.plan = plan,
                         .given = prior,
                         .is_held = is_held,
                         .random = random_new(plan->seed),
                         .multi = {.criterion.likelihood = plan->likelihood, .side_by_side = true}};
    s.starts = starts_new(&prior->kernel, plan->data, s.random);
    const bool is_all_given = !isnan(sum(prior->kernel.parameters, prior->kernel.parameter_count));
    const size_t count = is_all_given ? 2 : MOST_RESTARTS, stages = 3;
    for (size_t r = 0; r < count; r++)
        multi_start_add(&s.multi, draw_restart(&s, r));
    use_pilot(&s);
    const Stretch whole = progress_stretch();
    progress_part(whole, 0, stages);
    search_pilot(&s.multi);
    progress_part(whole, 1, stages);
    if (!is_all_given) {
        redraw_terms(&s);
        search_pilot(&s.multi);
    }
    progress_part(whole, 2, stages);
    search_all_rows(&s);
    progress_narrow(whole, 0, 1);
    starts_free(&s.starts);
    random_free(s.random);
    return multi_start_finish(&s.multi, prior, outcome);
}
