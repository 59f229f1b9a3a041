#include "gp/mll/multi_start.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "numeric/array.h"
#include "numeric/optimize.h"

static const double LEAST_GAIN = 2; // in nats over pure noise, for a fit that has found something
static const double NEGLIGIBLE_GAIN = 0.05; // in nats, that a converged restart may have left
static const double USUAL_EVALUATIONS = 60; // for the progress bar

static const double LEAST_DISPERSION = 1e-9, MOST_DISPERSION = 1e4, LEAST_GROUP_VARIANCE = 1e-6;
// The dispersion starts at this share of what it would be without the features.
static const double UNEXPLAINED_SHARE = 0.1;

// By the method of moments, or one that doubles a usual count's variance if that is more.
static double featureless_dispersion(const Likelihood *likelihood, const Data *data) {
    const double center = likelihood->center(data);
    double excess = 0, total = 0, squares = 0;
    for (size_t i = 0; i < data->n; i++) {
        const double mean = exp(center + offset_of(data, i));
        excess += square(data->y[i] - mean) - mean;
        total += mean;
        squares += square(mean);
    }
    return fmin(fmax(fmax(excess, total) / squares, LEAST_DISPERSION), MOST_DISPERSION);
}

Restart restart_new(const SearchPlan *plan, const Kernel *kernel, double amplitude) {
    const Likelihood *likelihood = plan->likelihood;
    const Data *data = plan->data;
    Restart restart = {.at.kernel = kernel_scaled(amplitude, kernel),
                       .coordinates = NEW(Coordinate, 1 + kernel->parameter_count + NUISANCES),
                       .log_likelihood = -INFINITY};
    Coordinate *coordinate = restart.coordinates + 1 + kernel->parameter_count;
    double *nuisance = restart.at.nuisance.of;
    if (likelihood->by_dispersion) {
        nuisance[DISPERSION] = UNEXPLAINED_SHARE * featureless_dispersion(likelihood, data);
        coordinate[DISPERSION] = (Coordinate){
            .stretch = 1, .lower = log(LEAST_DISPERSION), .upper = log(MOST_DISPERSION)};
    }
    if (data->group && count_codes(data->group, data->n) < data->n) {
        nuisance[GROUP_VARIANCE] = is_gaussian(likelihood) ? 1 : UNEXPLAINED_SHARE;
        coordinate[GROUP_VARIANCE] = (Coordinate){.stretch = 1,
                                                  .lower = log(LEAST_GROUP_VARIANCE),
                                                  .upper = log(likelihood->most_amplitude)};
    }
    return restart;
}

static double *parameter_of(Restart *restart, size_t k) {
    const Kernel *kernel = &restart->at.kernel;
    return k < kernel->parameter_count ? kernel->parameters + k
                                       : restart->at.nuisance.of + (k - kernel->parameter_count);
}

static Evidence evaluate(Restart *restart, Criterion *criterion, double *gradient) {
    progress("learning the kernel", 1 - exp(-(double)criterion->evaluations++ / USUAL_EVALUATIONS));
    if (restart->at.scale > 0)
        restart->at.scale = 1 / *restart->at.kernel.parameters;
    const Evidence evidence = criterion_at(criterion, &restart->at, gradient);
    if (evidence.log_likelihood > restart->log_likelihood) {
        restart->log_likelihood = evidence.log_likelihood;
        restart->best_scale = evidence.scale;
    }
    return evidence;
}

// The optimiser sees minus the log likelihood, in a unit that gives its first step a sensible
// length.
typedef struct {
    Restart *restart;
    Criterion *criterion;
    size_t count, *place; // how many parameters there are, and each one's index in x
    double *by_parameter;
    double unit;
} Problem;

static void move_to(const Problem *problem, const double *x) {
    for (size_t k = 0; k < problem->count; k++) {
        const Coordinate *c = &problem->restart->coordinates[k];
        if (c->stretch != 0)
            *parameter_of(problem->restart, k) = exp(c->origin + x[problem->place[k]] / c->stretch);
    }
}

static double loss(const double *x, double *gradient, void *context) {
    const Problem *problem = context;
    double *by_parameter = problem->by_parameter;
    move_to(problem, x);
    const Evidence evidence = evaluate(problem->restart, problem->criterion, by_parameter);
    *by_parameter -= evidence.by_scale; // which is 0 at the best scale
    for (size_t k = 0; k < NUISANCES; k++)
        by_parameter[problem->count - NUISANCES + k] = evidence.by_nuisance.of[k];
    for (size_t k = 0; k < problem->count; k++) {
        const double stretch = problem->restart->coordinates[k].stretch;
        if (stretch != 0)
            gradient[problem->place[k]] -= by_parameter[k] / stretch / problem->unit;
    }
    return -evidence.log_likelihood / problem->unit;
}

static void optimize(Restart *restart, Criterion *criterion, double tolerance,
                     size_t most_evaluations) {
    const size_t count = restart->at.kernel.parameter_count + NUISANCES;
    Problem problem = {.restart = restart,
                       .criterion = criterion,
                       .count = count,
                       .place = NEW(size_t, count),
                       .by_parameter = NEW(double, count),
                       .unit = sqrt((double)criterion->rows)};
    double *x = NEW(double, 3 * count), *lower = x + count, *upper = lower + count;
    size_t dimension = 0;
    for (size_t k = 0; k < count; k++) {
        const Coordinate *c = &restart->coordinates[k];
        if (c->stretch != 0 && !c->is_tied) {
            x[dimension] = c->stretch * (log(*parameter_of(restart, k)) - c->origin);
            lower[dimension] = c->lower;
            upper[dimension++] = c->upper;
        }
        problem.place[k] = dimension - 1;
    }
    // A gradient g on a peak whose curvature is about the number of rows has g²/(2 · rows) to gain.
    const Search search = {.dimension = dimension,
                           .lower = lower,
                           .upper = upper,
                           .tolerance = tolerance / problem.unit,
                           .gradient_tolerance = sqrt(2 * fmax(tolerance, NEGLIGIBLE_GAIN)),
                           .most_evaluations = most_evaluations};
    restart->log_likelihood = -INFINITY;
    restart->converged = minimize(loss, &problem, search, x).converged;
    move_to(&problem, x);
    FREE(x);
    FREE(problem.place);
    FREE(problem.by_parameter);
}

void multi_start_add(MultiStart *m, Restart restart) {
    m->restarts[m->count++] = restart;
}

// Sorts the restarts, with the earlier first in a tie, and frees all but the best few.
static void keep_best(MultiStart *m, size_t survivors) {
    for (size_t i = 1; i < m->count; i++) {
        const Restart restart = m->restarts[i];
        size_t k = i;
        for (; k > 0 && restart.log_likelihood > m->restarts[k - 1].log_likelihood; k--)
            m->restarts[k] = m->restarts[k - 1];
        m->restarts[k] = restart;
    }
    for (; m->count > survivors; m->count--) {
        kernel_free(&m->restarts[m->count - 1].at.kernel);
        FREE(m->restarts[m->count - 1].coordinates);
    }
}

typedef struct {
    MultiStart *m;
    double tolerance;
    size_t most_evaluations;
} Round;

static void optimize_on_copy(void *context, size_t k) {
    const Round *round = context;
    Criterion copy = criterion_copy(&round->m->criterion);
    optimize(&round->m->restarts[k], &copy, round->tolerance, round->most_evaluations);
#pragma omp atomic
    round->m->evaluations_of_copies += copy.evaluations;
    criterion_clear(&copy);
}

void multi_start_optimize(MultiStart *m, double tolerance, size_t most_evaluations,
                          size_t survivors) {
    Round round = {.m = m, .tolerance = tolerance, .most_evaluations = most_evaluations};
    if (m->side_by_side)
        run_jobs(optimize_on_copy, &round, m->count, true);
    else
        for (size_t k = 0; k < m->count; k++)
            optimize(&m->restarts[k], &m->criterion, tolerance, most_evaluations);
    keep_best(m, survivors);
}

bool multi_start_challenge(MultiStart *m, Restart challenger) {
    challenger.log_likelihood = -INFINITY;
    evaluate(&challenger, &m->criterion, NULL);
    const bool wins = challenger.log_likelihood > m->restarts->log_likelihood;
    multi_start_add(m, challenger);
    keep_best(m, 1);
    return wins;
}

bool is_all_noise(const MultiStart *m) {
    const double dispersion = m->restarts->at.nuisance.of[DISPERSION];
    return m->restarts->log_likelihood < criterion_baseline(&m->criterion, dispersion) + LEAST_GAIN;
}

Status multi_start_finish(MultiStart *m, Prior *prior, SearchOutcome *outcome) {
    const Restart *best = m->restarts;
    Criterion *criterion = &m->criterion;
    *outcome = (SearchOutcome){.log_likelihood = best->log_likelihood,
                               .rows = criterion->rows,
                               .blocks = criterion->count,
                               .evaluations = criterion->evaluations + m->evaluations_of_copies,
                               .converged = best->converged,
                               .is_all_noise = is_all_noise(m)};
    const double *parameters = best->at.kernel.parameters;
    const bool has_noise = is_gaussian(criterion->likelihood), sets_scale = best->at.scale > 0;
    const double scale = sets_scale ? 1 / *parameters : has_noise ? best->best_scale : 1;
    prior->variance = sets_scale ? 1 : scale * *parameters;
    prior->noise = has_noise ? scale : 0;
    prior->nuisance = best->at.nuisance;
    prior->nuisance.of[GROUP_VARIANCE] *= scale;
    for (size_t k = 0; k < prior->kernel.parameter_count; k++)
        prior->kernel.parameters[k] = parameters[k + 1];
    keep_best(m, 0);
    criterion_clear(criterion);
    return isfinite(outcome->log_likelihood)
               ? SUCCESS
               : failure(STANDARDIZE_OR_FIX, "the marginal likelihood cannot be evaluated");
}
