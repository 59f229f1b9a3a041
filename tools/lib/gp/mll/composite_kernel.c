#include "gp/mll/composite_kernel.h"

#include "base/memory.h"
#include "gp/local.h"
#include "gp/mll/starts.h"

enum {
    STARTS = 16,
    FINALISTS = 4,
    PILOT_ROWS = 500,
    FEW_EVALUATIONS = 30,
    MOST_EVALUATIONS = 300,
};

static const double LEAST_NOISE = 1e-9, MOST_NOISE = 10;
static const double NEWCOMER = 0.03; // of the variance that a term would have on its own
static const double LOWEST_VARIANCE = 1e-9, HIGHEST_VARIANCE = 1e5; // as multiples of its start

// One start's way up. The criterion's kernel is 1/noise times the expression, and its scale the
// noise.
typedef struct {
    Kernel kernel;
    double *lower, *upper, *stretch; // for each of that kernel's parameters
    size_t count, *moving;           // those that move
    Nuisance nuisance;
    Criterion *criterion;
    Summit summit;
    size_t evaluations;
} Climber;

static void set_limits(Climber *climber, size_t k, double least, double most, double stretch) {
    const double value = climber->kernel.parameters[k];
    const size_t j = climber->count++;
    climber->moving[j] = k;
    climber->stretch[j] = stretch;
    climber->lower[j] = stretch * log(fmin(least, value));
    climber->upper[j] = stretch * log(fmax(most, value));
}

static Climber climber_new(const Starts *starts, const bool *is_held, size_t number,
                           const SearchPlan *plan, const Prior *prior, Random *random) {
    const bool has_noise = plan->likelihood->has_noise;
    Kernel shape = kernel_copy(starts->given);
    const double guess = starts_draw(starts, number, has_noise, random, &shape);
    const double noise = number == 1 ? fmax(prior->noise, LEAST_NOISE) : guess;
    const size_t size = 1 + shape.parameter_count;
    Climber climber = {kernel_scaled(has_noise ? 1 / noise : 1, &shape),
                       NEW(double, size),
                       NEW(double, size),
                       NEW(double, size),
                       .moving = NEW(size_t, size),
                       .nuisance = first_nuisance(plan->likelihood, plan->data),
                       .summit.log_likelihood = -INFINITY};
    if (has_noise)
        set_limits(&climber, 0, 1 / MOST_NOISE, 1 / LEAST_NOISE, 1);
    for (size_t k = 0; k < shape.parameter_count; k++) {
        const Reach *reach = &starts->reaches[k];
        if (is_held[k])
            continue;
        if (starts->parameters[k].kind == PARAMETER_VARIANCE)
            set_limits(&climber, k + 1, LOWEST_VARIANCE * shape.parameters[k],
                       HIGHEST_VARIANCE * shape.parameters[k], 1);
        else
            set_limits(&climber, k + 1, reach->least, reach->most, reach->stretch);
    }
    kernel_free(&shape);
    return climber;
}

static void climber_free(Climber *climber) {
    kernel_free(&climber->kernel);
    FREE(climber->lower);
    FREE(climber->upper);
    FREE(climber->stretch);
    FREE(climber->moving);
}

static void move_to(const Climber *climber, const double *x) {
    for (size_t j = 0; j < climber->count; j++)
        climber->kernel.parameters[climber->moving[j]] = exp(x[j] / climber->stretch[j]);
}

static Evidence evaluate(const double *x, double *gradient, void *context) {
    Climber *climber = context;
    Criterion *criterion = climber->criterion;
    progress("learning the kernel", 1 - exp(-(double)climber->evaluations++ / 100));
    move_to(climber, x);
    double *by_parameter = NEW(double, climber->kernel.parameter_count);
    criterion->scale = 1 / climber->kernel.parameters[0];
    const Evidence evidence = criterion_at(criterion, &climber->kernel, by_parameter);
    by_parameter[0] -= evidence.by_scale;
    for (size_t j = 0; j < climber->count; j++)
        gradient[j] = by_parameter[climber->moving[j]] / climber->stretch[j];
    FREE(by_parameter);
    return evidence;
}

static void climb(Climber *climber, Criterion *criterion, double tolerance,
                  size_t most_evaluations) {
    double *x = NEW(double, climber->count);
    for (size_t j = 0; j < climber->count; j++)
        x[j] = climber->stretch[j] * log(climber->kernel.parameters[climber->moving[j]]);
    climber->criterion = criterion;
    const Climb plan = {.criterion = criterion,
                        .evaluate = evaluate,
                        .context = climber,
                        .dimension = climber->count,
                        .lower = climber->lower,
                        .upper = climber->upper,
                        .tolerance = tolerance,
                        .most_evaluations = most_evaluations};
    climber->summit = climb_criterion(&plan, x, &climber->nuisance);
    move_to(climber, x);
    FREE(x);
}

// All rows, or else a thin sample for the long range and a dense patch for the short.
static Criterion pilot_for(const SearchPlan *plan, const double *metric) {
    const Data *data = plan->data;
    Criterion criterion = {.likelihood = plan->likelihood};
    Random *random = random_new(plan->seed);
    const bool is_small = data->n <= PILOT_ROWS;
    criterion_add_sample(&criterion, data, is_small ? data->n : PILOT_ROWS / 2, random);
    if (!is_small)
        criterion_add_neighborhoods(&criterion, data, metric, PILOT_ROWS / 2, 1, random);
    random_free(random);
    return criterion;
}

static int by_falling_height(const void *left, const void *right) {
    const double a = ((const Climber *)left)->summit.log_likelihood,
                 b = ((const Climber *)right)->summit.log_likelihood;
    return (a < b) - (a > b);
}

// Each takes a thread and its own copy of the pilot's rows. The highest come first afterwards.
static void race(const SearchPlan *plan, const double *metric, Climber *climbers, size_t count,
                 size_t most_evaluations) {
#pragma omp parallel for schedule(dynamic)
    for (size_t c = 0; c < count; c++) {
        Criterion pilot = pilot_for(plan, metric);
        climb(&climbers[c], &pilot, 0.005, most_evaluations);
        criterion_clear(&pilot);
    }
    qsort(climbers, count, sizeof *climbers, by_falling_height);
}

// Two terms often settle on one job and leave another undone. So each rival becomes the leader with
// one term drawn afresh. Returns how many climbers there then are.
static size_t redraw_terms(const Starts *starts, const bool *is_held, const SearchPlan *plan,
                           const Prior *prior, Random *random, Climber *climbers) {
    const Kernel *given = starts->given;
    size_t count = 0, *terms = kernel_terms(given, &count);
    for (size_t c = 1; count > 1 && c < STARTS; c++) {
        const size_t t = c % count;
        const size_t evaluations = climbers[c].evaluations;
        climber_free(&climbers[c]);
        climbers[c] = climber_new(starts, is_held, 2 * c + 1, plan, prior, random);
        climbers[c].evaluations = evaluations;
        climbers[c].nuisance = climbers->nuisance;
        double *own = climbers[c].kernel.parameters;
        own[0] = climbers->kernel.parameters[0];
        for (size_t k = 0; k < given->parameter_count; k++) {
            const size_t node = starts->parameters[k].node;
            if (node > terms[t] || (t > 0 && node <= terms[t - 1]))
                own[k + 1] = climbers->kernel.parameters[k + 1];
            else if (starts->parameters[k].kind == PARAMETER_VARIANCE &&
                     isnan(given->parameters[k]))
                own[k + 1] *= NEWCOMER;
        }
    }
    FREE(terms);
    return count > 1 ? STARTS : 1;
}

static SearchOutcome finish(const SearchPlan *plan, Climber *best, Random *random) {
    const Data *data = plan->data;
    Criterion criterion = {.likelihood = plan->likelihood};
    double *metric = metric_for(&best->kernel, data->x, data->n, data->p);
    const double tolerance = criterion_use_all(&criterion, data, metric, plan->neighbors, random);
    if (criterion.count > 1) // neighbourhoods alone cannot see the long range
        criterion_add_sample(&criterion, data, 2 * PILOT_ROWS, random);
    climb(best, &criterion, tolerance, MOST_EVALUATIONS);
    const SearchOutcome outcome = outcome_of(&criterion, best->summit, best->nuisance);
    criterion_clear(&criterion);
    FREE(metric);
    return outcome;
}

Status search_tree(const SearchPlan *plan, const bool *is_held, Prior *prior,
                   SearchOutcome *outcome) {
    const Data *data = plan->data;
    Random *random = random_new(plan->seed);
    Starts starts = starts_new(&prior->kernel, data, random);
    bool is_all_given = true;
    for (size_t k = 0; k < prior->kernel.parameter_count; k++)
        is_all_given = is_all_given && !isnan(prior->kernel.parameters[k]);
    const size_t count = is_all_given ? 2 : STARTS;
    Climber climbers[STARTS];
    for (size_t c = 0; c < count; c++)
        climbers[c] = climber_new(&starts, is_held, c, plan, prior, random);
    double *metric = metric_for(&climbers->kernel, data->x, data->n, data->p);
    race(plan, metric, climbers, count, FEW_EVALUATIONS);
    race(plan, metric, climbers, min_size(FINALISTS, count), MOST_EVALUATIONS);
    if (!is_all_given) {
        const size_t rivals = redraw_terms(&starts, is_held, plan, prior, random, climbers);
        race(plan, metric, climbers, rivals, FEW_EVALUATIONS);
        race(plan, metric, climbers, min_size(FINALISTS, rivals), MOST_EVALUATIONS);
    }
    *outcome = finish(plan, climbers, random);
    prior->noise = plan->likelihood->has_noise ? 1 / climbers->kernel.parameters[0] : 0;
    prior->nuisance = climbers->nuisance;
    prior->nuisance.of[GROUP_VARIANCE] /= climbers->kernel.parameters[0];
    for (size_t k = 0; k < prior->kernel.parameter_count; k++)
        prior->kernel.parameters[k] = climbers->kernel.parameters[k + 1];
    for (size_t c = 0; c < count; c++) {
        outcome->evaluations += climbers[c].evaluations;
        climber_free(&climbers[c]);
    }
    FREE(metric);
    starts_free(&starts);
    random_free(random);
    return outcome_status(outcome);
}
