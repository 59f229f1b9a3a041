#include "numeric/optimize.h"

#include "base/memory.h"
#include "base/message.h"

#include <math.h>
#include <nlopt.h>
#include <string.h>

typedef struct {
    Objective *objective;
    void *context;
    double *best, *spare_gradient;
    Minimum minimum;
} Run;

static double evaluate(unsigned dimension, const double *x, double *gradient, void *state) {
    Run *run = state;
    gradient = gradient ? gradient : run->spare_gradient;
    const double value = run->objective(x, gradient, run->context);
    run->minimum.evaluations++;
    if (!isfinite(value)) {
        // A wall above the best value makes the line search step back.
        memset(gradient, 0, dimension * sizeof *gradient);
        return isfinite(run->minimum.value) ? 2 * fabs(run->minimum.value) + 1 : 0;
    }
    if (value < run->minimum.value) {
        run->minimum.value = value;
        memcpy(run->best, x, dimension * sizeof *x);
    }
    return value;
}

Minimum minimize(Objective *objective, void *context, Search search, double *x) {
    const size_t n = search.dimension;
    for (size_t i = 0; i < n; i++)
        x[i] = fmin(fmax(x[i], search.lower[i]), search.upper[i]);
    Run run = {objective, context, x, NEW(double, n), {.value = INFINITY}};
    nlopt_opt optimizer = nlopt_create(NLOPT_LD_LBFGS, (unsigned)n);
    if (!optimizer)
        fail("out of memory");
    nlopt_set_min_objective(optimizer, evaluate, &run);
    nlopt_set_lower_bounds(optimizer, search.lower);
    nlopt_set_upper_bounds(optimizer, search.upper);
    nlopt_set_ftol_abs(optimizer, search.tolerance);
    nlopt_set_maxeval(optimizer, (int)search.most_evaluations);
    nlopt_set_vector_storage(optimizer, 30);
    double *trial = COPY(double, x, n), value = 0;
    const nlopt_result result = nlopt_optimize(optimizer, trial, &value);
    run.minimum.converged = result != NLOPT_MAXEVAL_REACHED && isfinite(run.minimum.value);
    nlopt_destroy(optimizer);
    free(trial);
    free(run.spare_gradient);
    return run.minimum;
}
