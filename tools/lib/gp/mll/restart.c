#include "gp/mll/restart.h"

#include "base/memory.h"
#include "numeric/array.h"
#include "numeric/optimize.h"

#include <string.h>

static const double LEAST_GAIN = 2; // in nats over pure noise, for a fit that has found something

static const Nuisance LEAST_NUISANCE = {{[DISPERSION] = 1e-9, [GROUP_VARIANCE] = 1e-6}};
static const double MOST_DISPERSION = 1e4;
// The search starts with the dispersion at this share of what it would be without the features.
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
    return fmin(fmax(fmax(excess, total) / squares, LEAST_NUISANCE.of[DISPERSION]),
                MOST_DISPERSION);
}

Nuisance first_nuisance(const Likelihood *likelihood, const Data *data) {
    Nuisance nuisance = {0};
    if (likelihood->respond_to_dispersion)
        nuisance.of[DISPERSION] = UNEXPLAINED_SHARE * featureless_dispersion(likelihood, data);
    if (data->group && count_codes(data->group, data->n) < data->n)
        nuisance.of[GROUP_VARIANCE] = likelihood->has_noise ? 1 : UNEXPLAINED_SHARE;
    return nuisance;
}

// The optimiser's coordinates are the climb's, and then the logarithm of each nuisance parameter
// that moves. It sees minus the log likelihood, in a unit that makes L-BFGS's first step of a
// sensible length.
typedef struct {
    const Climb *climb;
    size_t count, moving[NUISANCES];
    double unit;
} Problem;

static void set_nuisance(const Problem *problem, const double *x) {
    const Climb *climb = problem->climb;
    for (size_t j = 0; j < problem->count; j++)
        climb->criterion->nuisance.of[problem->moving[j]] = exp(x[climb->dimension + j]);
}

static double loss(const double *x, double *gradient, void *context) {
    const Problem *problem = context;
    const Climb *climb = problem->climb;
    set_nuisance(problem, x);
    const Evidence evidence = climb->evaluate(x, gradient, climb->context);
    for (size_t j = 0; j < problem->count; j++)
        gradient[climb->dimension + j] = evidence.by_nuisance.of[problem->moving[j]];
    for (size_t j = 0; j < climb->dimension + problem->count; j++)
        gradient[j] /= -problem->unit;
    return -evidence.log_likelihood / problem->unit;
}

static double *with_room(const double *values, size_t count) {
    return memcpy(NEW(double, count + NUISANCES), values, count * sizeof *values);
}

Summit climb_criterion(const Climb *climb, double *x, Nuisance *nuisance) {
    Criterion *criterion = climb->criterion;
    const Nuisance most = {
        {[DISPERSION] = MOST_DISPERSION, [GROUP_VARIANCE] = criterion->likelihood->most_amplitude}};
    Problem problem = {climb, .unit = sqrt((double)criterion->rows)};
    size_t n = climb->dimension;
    double *all = with_room(x, n), *lower = with_room(climb->lower, n),
           *upper = with_room(climb->upper, n);
    criterion->nuisance = *nuisance;
    for (size_t k = 0; k < NUISANCES; k++)
        if (nuisance->of[k] > 0) {
            problem.moving[problem.count++] = k;
            all[n] = log(nuisance->of[k]);
            lower[n] = log(LEAST_NUISANCE.of[k]);
            upper[n++] = log(most.of[k]);
        }
    // A slope g on a peak whose curvature is about the number of rows has g²/(2 · rows) to gain.
    const Search search = {.dimension = n,
                           .lower = lower,
                           .upper = upper,
                           .tolerance = climb->tolerance / problem.unit,
                           .level_slope = sqrt(2 * fmax(climb->tolerance, 0.05)),
                           .most_evaluations = climb->most_evaluations};
    const Minimum minimum = n > 0 ? minimize(loss, &problem, search, all)
                                  : (Minimum){loss(all, all, &problem), 1, true};
    set_nuisance(&problem, all);
    *nuisance = criterion->nuisance;
    memcpy(x, all, climb->dimension * sizeof *x);
    FREE(all);
    FREE(lower);
    FREE(upper);
    return (Summit){-minimum.value * problem.unit, minimum.converged};
}

SearchOutcome outcome_of(const Criterion *criterion, Summit summit, Nuisance nuisance) {
    const double baseline = criterion_baseline(criterion, nuisance.of[DISPERSION]);
    return (SearchOutcome){.log_likelihood = summit.log_likelihood,
                           .rows = criterion->rows,
                           .blocks = criterion->count,
                           .is_peak = summit.is_peak,
                           .is_all_noise = summit.log_likelihood < baseline + LEAST_GAIN};
}

Status outcome_status(const SearchOutcome *outcome) {
    return isfinite(outcome->log_likelihood)
               ? SUCCESS
               : failure(STANDARDIZE_OR_FIX, "the marginal likelihood cannot be evaluated");
}
