#include "numeric/optimize.h"

#include "base/attempt.h"
#include "base/memory.h"

#include <math.h>
#include <nlopt.h>
#include <string.h>

enum { LBFGS_MEMORY = 30 }; // past steps

static const double AT_BOUND = 1e-6, ADAM_EPSILON = 1e-9;
static const double DISTRUST = 30; // how much smaller the gradient must be after NLopt has failed

typedef struct {
    Objective *objective;
    void *context;
    double *best, *best_gradient, *spare_gradient;
    Minimum minimum;
    nlopt_opt optimizer;
    bool has_failed;
    Failure failure;
} Run;

typedef struct {
    const Run *run;
    const double *x;
    double *gradient, value;
} Evaluation;

static void call_objective(void *context) {
    Evaluation *at = context;
    at->value = at->run->objective(at->x, at->gradient, at->run->context);
}

// A failure waits until NLopt has returned, as a jump would leak its workspace.
static double evaluate(unsigned dimension, const double *x, double *gradient, void *state) {
    Run *run = state;
    gradient = gradient ? gradient : run->spare_gradient;
    memset(gradient, 0, dimension * sizeof *gradient);
    Evaluation at = {.run = run, .x = x, .gradient = gradient, .value = NAN};
    run->has_failed = run->has_failed || !defer_failure(call_objective, &at, &run->failure);
    if (run->has_failed)
        nlopt_force_stop(run->optimizer);
    const double value = at.value;
    run->minimum.evaluations++;
    if (!isfinite(value)) {
        // A wall above the best value makes the line search step back.
        memset(gradient, 0, dimension * sizeof *gradient);
        return isfinite(run->minimum.value) ? 2 * fabs(run->minimum.value) + 1 : 0;
    }
    if (value < run->minimum.value) {
        run->minimum.value = value;
        memcpy(run->best, x, dimension * sizeof *x);
        memcpy(run->best_gradient, gradient, dimension * sizeof *x);
    }
    return value;
}

// One run of L-BFGS from the best point so far.
static nlopt_result run_lbfgs(Run *run, const Search *search) {
    double *trial = COPY(double, run->best, search->dimension), value = 0;
    nlopt_opt optimizer = run->optimizer =
        nlopt_create(NLOPT_LD_LBFGS, (unsigned)search->dimension);
    if (!optimizer)
        fail("out of memory");
    nlopt_set_min_objective(optimizer, evaluate, run);
    nlopt_set_lower_bounds(optimizer, search->lower);
    nlopt_set_upper_bounds(optimizer, search->upper);
    nlopt_set_ftol_abs(optimizer, search->tolerance);
    nlopt_set_maxeval(optimizer, (int)(search->most_evaluations - run->minimum.evaluations));
    nlopt_set_vector_storage(optimizer, LBFGS_MEMORY);
    const nlopt_result result = nlopt_optimize(optimizer, trial, &value);
    nlopt_destroy(optimizer);
    FREE(trial);
    if (run->has_failed)
        fail_again(&run->failure);
    if (result == NLOPT_OUT_OF_MEMORY)
        fail("out of memory");
    return result;
}

// The largest entry of the gradient at the best point, among those that do not lead out of the box.
static double projected_gradient(const Run *run, const Search *search) {
    double steepest = 0;
    for (size_t i = 0; i < search->dimension; i++) {
        const double gradient = run->best_gradient[i];
        const double room =
            gradient > 0 ? run->best[i] - search->lower[i] : search->upper[i] - run->best[i];
        if (room > AT_BOUND)
            steepest = fmax(steepest, fabs(gradient));
    }
    return steepest;
}

// L-BFGS also stops when a poor direction gains little, so it starts afresh for as long as the
// gradient says that it was wrong to, and that helps.
static Minimum minimize_by_lbfgs(Objective *objective, void *context, Search search, double *x) {
    const size_t n = search.dimension;
    for (size_t i = 0; i < n; i++)
        x[i] = fmin(fmax(x[i], search.lower[i]), search.upper[i]);
    Run run = {.objective = objective,
               .context = context,
               .best = x,
               .best_gradient = NEW(double, n),
               .spare_gradient = NEW(double, n),
               .minimum.value = INFINITY};
    for (bool has_gained = true; has_gained;) {
        const double before = run.minimum.value;
        const nlopt_result result = run_lbfgs(&run, &search);
        // NLopt also reports a failure where rounding hides any further gain. It is believed unless
        // the gradient is all but nothing.
        const bool has_failed = result < 0 || result == NLOPT_MAXEVAL_REACHED;
        run.minimum.converged = isfinite(run.minimum.value) &&
                                projected_gradient(&run, &search) <=
                                    search.gradient_tolerance / (has_failed ? DISTRUST : 1);
        if (run.minimum.converged || run.minimum.evaluations >= search.most_evaluations)
            break;
        has_gained = run.minimum.value < before - search.tolerance;
    }
    FREE(run.best_gradient);
    FREE(run.spare_gradient);
    return run.minimum;
}

static Minimum minimize_by_adam(Objective *objective, void *context, Search search, double *x) {
    const Adam *adam = search.adam;
    const size_t n = search.dimension, steps = search.most_evaluations;
    double *gradient = NEW(double, 3 * n), *first = gradient + n, *second = first + n, value = NAN;
    for (size_t step = 0; step < steps; step++) {
        const double rate = adam->rate * fmin(1, 2 * (1 - (double)step / (double)steps));
        const double first_debias = 1 - pow(adam->first_decay, (double)step + 1);
        const double second_debias = 1 - pow(adam->second_decay, (double)step + 1);
        memset(gradient, 0, n * sizeof *gradient);
        value = objective(x, gradient, context);
        for (size_t j = 0; j < n; j++) {
            first[j] += (1 - adam->first_decay) * (gradient[j] - first[j]);
            second[j] += (1 - adam->second_decay) * (gradient[j] * gradient[j] - second[j]);
            x[j] -=
                rate * first[j] / first_debias / (sqrt(second[j] / second_debias) + ADAM_EPSILON);
        }
    }
    FREE(gradient);
    return (Minimum){.value = value, .evaluations = steps};
}

Minimum minimize(Objective *objective, void *context, Search search, double *x) {
    if (search.dimension == 0)
        return (Minimum){.value = objective(x, x, context), .evaluations = 1, .converged = true};
    return (search.adam ? minimize_by_adam : minimize_by_lbfgs)(objective, context, search, x);
}
