#include "gp/mll/composite_kernel.h"

#include "base/jobs.h"
#include "gp/mll/starts.h"
#include "gp/vecchia.h"

enum {
    RESTARTS = 16,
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
    double *metric;
    Restart restarts[RESTARTS];   // the best first
    size_t most_evaluations;      // of each, in the present round
    size_t evaluations[RESTARTS]; // so far, by each job
} MultiStart;

// The bounds widen to hold the start.
static Coordinate coordinate_for(double start, double least, double most, double stretch) {
    return (Coordinate){.stretch = stretch,
                        .lower = stretch * log(fmin(least, start)),
                        .upper = stretch * log(fmax(most, start))};
}

static Restart draw_restart(const MultiStart *m, size_t number) {
    const bool has_noise = is_gaussian(m->plan->likelihood);
    Kernel drawn = kernel_copy(m->starts.given);
    const double guess = starts_draw(&m->starts, number, has_noise, m->random, &drawn);
    const double noise = number == 1 ? fmax(m->given->noise, LEAST_NOISE) : guess;
    Restart restart = restart_new(m->plan, &drawn, has_noise ? 1 / noise : 1);
    if (has_noise) {
        restart.at.scale = noise;
        *restart.coordinates = coordinate_for(1 / noise, 1 / MOST_NOISE, 1 / LEAST_NOISE, 1);
    }
    for (size_t k = 0; k < drawn.parameter_count; k++) {
        const Bounds *bounds = &m->starts.bounds[k];
        const double start = drawn.parameters[k];
        if (!m->is_held[k])
            restart.coordinates[k + 1] =
                m->starts.parameters[k].kind == PARAMETER_VARIANCE
                    ? coordinate_for(start, LOWEST_VARIANCE * start, HIGHEST_VARIANCE * start, 1)
                    : coordinate_for(start, bounds->least, bounds->most, bounds->stretch);
    }
    kernel_free(&drawn);
    return restart;
}

// The pilot is all rows, or else a thin sample for the long range and a dense patch for the short.
// Each job has its own copy.
static void optimize_on_pilot(void *context, size_t k) {
    MultiStart *m = context;
    const Data *data = m->plan->data;
    Criterion pilot = {.likelihood = m->plan->likelihood};
    Random *random = random_new(m->plan->seed);
    const bool is_small = data->n <= PILOT_ROWS;
    criterion_add_sample(&pilot, data, is_small ? data->n : PILOT_ROWS / 2, random);
    if (!is_small)
        criterion_add_neighborhoods(&pilot, data, m->metric, PILOT_ROWS / 2, 1, random);
    random_free(random);
    restart_optimize(&m->restarts[k], &pilot, PILOT_TOLERANCE, m->most_evaluations);
    m->evaluations[k] += pilot.evaluations;
    criterion_clear(&pilot);
}

static int by_falling_likelihood(const void *left, const void *right) {
    const double a = ((const Restart *)left)->log_likelihood;
    const double b = ((const Restart *)right)->log_likelihood;
    return (a < b) - (a > b);
}

// The first `count` restarts take a few steps, and then the best of them converge.
static void multi_start(MultiStart *m, size_t count) {
    const Stretch whole = progress_stretch();
    for (size_t round = 0; round < 2; round++) {
        progress_part(whole, round, 2);
        count = round == 0 ? count : min_size(FINALISTS, count);
        m->most_evaluations = round == 0 ? FEW_EVALUATIONS : MOST_EVALUATIONS;
        run_jobs(optimize_on_pilot, m, count, true);
        qsort(m->restarts, count, sizeof *m->restarts, by_falling_likelihood);
    }
}

// Two terms often settle on one job and leave another undone. So each other restart becomes a copy
// of the leader with one term drawn afresh. Returns how many restarts there then are.
static size_t redraw_terms(MultiStart *m) {
    const Kernel *given = m->starts.given;
    const Hyperparameters *leader = &m->restarts->at;
    size_t count = 0, *terms = kernel_terms(given, &count);
    for (size_t r = 1; count > 1 && r < RESTARTS; r++) {
        const size_t t = r % count;
        restart_free(&m->restarts[r]);
        m->restarts[r] = draw_restart(m, 2 * r + 1);
        m->restarts[r].at.nuisance = leader->nuisance;
        double *own = m->restarts[r].at.kernel.parameters;
        *own = *leader->kernel.parameters;
        for (size_t k = 0; k < given->parameter_count; k++) {
            const Parameter *parameter = &m->starts.parameters[k];
            if (parameter->node > terms[t] || (t > 0 && parameter->node <= terms[t - 1]))
                own[k + 1] = leader->kernel.parameters[k + 1];
            else if (parameter->kind == PARAMETER_VARIANCE && isnan(given->parameters[k]))
                own[k + 1] *= REDRAWN_SHARE;
        }
    }
    FREE(terms);
    return count > 1 ? RESTARTS : 1;
}

static Status finish_on_all_rows(MultiStart *m, Prior *prior, SearchOutcome *outcome) {
    const Data *data = m->plan->data;
    Criterion criterion = {.likelihood = m->plan->likelihood};
    double *metric = neighbor_metric(&m->restarts->at.kernel, data->x, data->n, data->p);
    const double tolerance =
        criterion_use_all(&criterion, data, metric, m->plan->neighbors, m->random);
    if (criterion.count > 1) // neighbourhoods alone cannot see the long range
        criterion_add_sample(&criterion, data, 2 * PILOT_ROWS, m->random);
    restart_optimize(m->restarts, &criterion, tolerance, MOST_EVALUATIONS);
    const Status status = restart_finish(m->restarts, &criterion, prior, outcome);
    criterion_clear(&criterion);
    FREE(metric);
    return status;
}

Status learn_composite_kernel(const SearchPlan *plan, const bool *is_held, Prior *prior,
                              SearchOutcome *outcome) {
    const Data *data = plan->data;
    MultiStart m = {
        .plan = plan, .given = prior, .is_held = is_held, .random = random_new(plan->seed)};
    m.starts = starts_new(&prior->kernel, data, m.random);
    bool is_all_given = true;
    for (size_t k = 0; k < prior->kernel.parameter_count; k++)
        is_all_given = is_all_given && !isnan(prior->kernel.parameters[k]);
    const size_t count = is_all_given ? 2 : RESTARTS, stages = 3;
    for (size_t r = 0; r < count; r++)
        m.restarts[r] = draw_restart(&m, r);
    m.metric = neighbor_metric(&m.restarts->at.kernel, data->x, data->n, data->p);
    const Stretch whole = progress_stretch();
    progress_part(whole, 0, stages);
    multi_start(&m, count);
    progress_part(whole, 1, stages);
    if (!is_all_given)
        multi_start(&m, redraw_terms(&m));
    progress_part(whole, 2, stages);
    const Status status = finish_on_all_rows(&m, prior, outcome);
    progress_narrow(whole, 0, 1);
    for (size_t r = 0; r < count; r++) {
        outcome->evaluations += m.evaluations[r];
        restart_free(&m.restarts[r]);
    }
    FREE(m.metric);
    starts_free(&m.starts);
    random_free(m.random);
    return status;
}
