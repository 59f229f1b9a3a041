// Puts a GP's four parts together: a kernel, a likelihood, the criterion that is searched, and the
// posterior that predicts.
#include "model/gp.h"

#include "base/memory.h"
#include "data/copies.h"
#include "gp/mll/composite_kernel.h"
#include "gp/mll/named_kernel.h"
#include "kernel/expression.h"
#include "kernel/structure.h"
#include "model/auto_gp.h"
#include "model/gp_state.h"
#include "solve/whitening.h"

#include <omp.h>

static const Likelihood *likelihood_for(const GpSettings *settings) {
    if (settings->classify)
        return &LOGISTIC;
    return settings->likelihood == LIKELIHOOD_POISSON ? &POISSON : &GAUSSIAN;
}

static Task task(const void *settings) {
    const Likelihood *likelihood = likelihood_for(settings);
    return (Task){.kind = likelihood == &LOGISTIC  ? TASK_CLASSES
                          : likelihood == &POISSON ? TASK_COUNTS
                                                   : TASK_VALUES,
                  .expression = ((const GpSettings *)settings)->kernel.expression};
}

static Status resolve(void *state, const Data *train, size_t seed) {
    GpSettings *settings = state;
    settings->seed = seed;
    if (settings->nuisance.of[GROUP_VARIANCE] > 0 && !train->group)
        return failure(NO_REMEDY,
                       "a group variance is given, but the table was not split by group");
    return settings->kernel.expression && !settings->fixed
               ? SUCCESS
               : resolve_kernel(&settings->kernel, train);
}

// A row that is predicted has twice as many. Where that is all of them, the exact GP is the same
// thing, and quicker.
static size_t neighbors_for(const GpSettings *settings, const Data *data) {
    return 2 * settings->neighbors < data->n ? settings->neighbors : 0;
}

// The rows as the search takes them: about `origin`, with a standardised target, and without
// copies, which would pass for measurements that have no noise.
static Data search_data(const Gp *gp, const Data *data, const double *origin) {
    size_t count = 0, *rows = originals_of(data);
    for (size_t i = 0; i < data->n; i++)
        if (rows[i] == i)
            rows[count++] = i;
    if (count < data->n)
        note("some train rows are copies of others; the search counts each once");
    const Data standard = data_subset(data, rows, count);
    const double mean = gp->likelihood->has_noise ? gp->likelihood->center(data) : 0;
    for (size_t i = 0; i < count; i++) {
        add_multiple(standard.x + i * data->p, -1, origin, data->p);
        standard.y[i] = (standard.y[i] - mean) / gp->prior.unit;
    }
    FREE(rows);
    return standard;
}

static Status search_expression(Gp *gp, const GpSettings *settings, const SearchPlan *plan) {
    Expression expression;
    const Vocabulary features = {plan->data->p, plan->data->names, settings->ard};
    Status status = expression_parse(settings->kernel.expression, &features, &expression);
    kernel_free(&gp->prior.kernel);
    gp->prior.kernel = kernel_copy(&expression.kernel);
    if (!status.failed) {
        place_origins(&settings->kernel, plan->data, &gp->prior.kernel);
        status = search_tree(plan, expression.is_held, &gp->prior, &gp->search);
    }
    expression_free(&expression);
    return status;
}

static Status learn_prior(Gp *gp, const GpSettings *settings, const Data *data,
                          const double *origin) {
    Data standard = search_data(gp, data, origin);
    const SearchPlan plan = {gp->likelihood, &standard, neighbors_for(settings, data),
                             settings->seed};
    const Status status =
        settings->kernel.expression
            ? search_expression(gp, settings, &plan)
            : search_prior(&plan, sets_kernel_scale(&settings->kernel), &gp->prior, &gp->search);
    data_free(&standard);
    if (status.failed)
        return status;
    if (gp->search.is_all_noise)
        warn_with(
            LOOK_HARDER,
            "the search found nothing but noise, so the features hardly affect the predictions");
    else if (!gp->search.is_peak)
        warn_with(TRY_ANOTHER_KERNEL,
                  "the search stopped before the marginal likelihood had reached a peak");
    return SUCCESS;
}

// The expected count depends on it too.
static bool needs_variance(const Gp *gp) {
    return !gp->mean_only || gp->likelihood == &POISSON;
}

// Scaling each feature on its own would round away the digits of one that lies far from 0. So
// with a γ for each, the posterior works about `origin`.
static Status condition(Gp *gp, const GpSettings *settings, const Data *data,
                        const double *origin) {
    RidgeSettings solver = settings->ridge;
    if (solver.solver == SOLVER_AUTO && !settings->mean_only)
        solver.solver = SOLVER_DIRECT;
    double *moved = origin ? less_origin(data->x, data->n, data->p, origin) : NULL;
    Data seen = *data;
    seen.x = moved ? moved : data->x;
    seen.robust_stats = NULL;
    const Status status = gp->likelihood->condition(gp->likelihood, &gp->prior, &seen, &solver,
                                                    &gp->posterior, &gp->evidence);
    gp->posterior.mean.origin = origin ? COPY(double, origin, data->p) : NULL;
    FREE(moved);
    return status;
}

static void check_memory(const GpSettings *settings, const Data *data) {
    const size_t side = 2 * neighbors_for(settings, data);
    if (side > 0)
        memory_require(bytes_for(side, side) * omp_get_max_threads() +
                           bytes_for(min_size(data->n, MOST_CONDITIONALS), side),
                       "so many neighbours", USE_FEWER_NEIGHBORS);
    else if (!likelihood_for(settings)->has_noise)
        memory_require(bytes_for(data->n, 2 * data->n),
                       settings->classify ? "GP classification" : "a GP of counts",
                       GIVE_UP_LAPLACE);
    else if (!settings->mean_only)
        memory_require(posterior_bytes(data->n), "the predictive sd", GIVE_UP_THE_SD);
}

// Leaves an exact posterior's factor as it is.
static Status learn_and_condition(const GpSettings *settings, const Data *data, Gp *gp) {
    check_memory(settings, data);
    const Likelihood *likelihood = likelihood_for(settings);
    const double sd = moments(data->y, data->n, 1).sd;
    const bool searches = !settings->fixed && sd > 0, has_ard = searches && settings->ard;
    if (!settings->fixed && !searches)
        warn("the target is constant, so no hyper-parameter was learned");
    *gp = (Gp){.likelihood = likelihood,
               .prior = {.kernel = chosen_kernel(&settings->kernel, data, has_ard ? data->p : 1),
                         .variance = settings->variance,
                         .noise = likelihood->has_noise ? settings->noise : 0,
                         .unit = sd > 0 && likelihood->has_noise ? sd : 1,
                         .nuisance = settings->nuisance},
               .mean_only = settings->mean_only,
               .latent = settings->latent,
               .writes_terms = settings->writes_terms,
               .evidence = NAN};
    double *origin =
        kernel_is_stationary(&gp->prior.kernel) ? data_inlier_means(data) : NEW(double, data->p);
    Status status = searches ? learn_prior(gp, settings, data, origin) : SUCCESS;
    const size_t neighbors = neighbors_for(settings, data);
    if (!status.failed)
        status = neighbors > 0 ? local_fit(likelihood, &gp->prior, data, neighbors, settings->seed,
                                           &gp->local)
                               : condition(gp, settings, data, has_ard ? origin : NULL);
    FREE(origin);
    return status;
}

static Status fit(const void *settings, const Data *data, void *state) {
    Gp *gp = state;
    const Status status = learn_and_condition(settings, data, gp);
    return status.failed || is_local(gp) || !needs_variance(gp) ? status
                                                                : posterior_prepare(&gp->posterior);
}

static Forecast forecast_of(const Gp *gp, const double *x, size_t rows) {
    if (is_local(gp))
        return local_predict(&gp->local, gp->prior.unit, x, rows);
    Forecast forecast = {.mean = expansion_predict(&gp->posterior.mean, x, rows)};
    if (needs_variance(gp)) {
        forecast.variance = posterior_variances(&gp->posterior, x, rows);
        scale_by(forecast.variance, gp->prior.variance, rows);
    }
    return forecast;
}

// Takes over the forecast's arrays.
static Prediction adopt_forecast(const Gp *gp, Forecast forecast, size_t rows) {
    Prior prior = gp->prior;
    if (gp->latent)
        prior.noise = prior.nuisance.of[GROUP_VARIANCE] = 0;
    const size_t observed = needs_variance(gp) ? rows : 0;
#pragma omp parallel for
    for (size_t i = 0; i < observed; i++) {
        const Observation o =
            gp->likelihood->observe(&prior, forecast.mean[i], forecast.variance[i]);
        forecast.mean[i] = o.value;
        forecast.variance[i] = o.spread;
    }
    Prediction prediction = {.pred = forecast.mean};
    if (gp->mean_only)
        FREE(forecast.variance);
    else
        *(gp->likelihood == &LOGISTIC ? &prediction.prob : &prediction.sd) = forecast.variance;
    return prediction;
}

// Each term's part of the function's mean.
static void add_terms(const Expansion *mean, const double *x, size_t rows, Prediction *prediction) {
    size_t *terms = kernel_terms(&mean->kernel, &prediction->term_count);
    prediction->terms = NEW(double, prediction->term_count *rows);
    for (size_t t = 0; t < prediction->term_count; t++) {
        Expansion part = *mean;
        part.kernel = kernel_subtree(&mean->kernel, terms[t]);
        part.bias = &(double){0};
        double *values = expansion_predict(&part, x, rows);
        add_multiple(prediction->terms + t * rows, 1, values, rows);
        FREE(values);
        kernel_free(&part.kernel);
    }
    FREE(terms);
}

static Prediction predict(const void *state, const double *x, size_t rows) {
    const Gp *gp = state;
    Prediction prediction = adopt_forecast(gp, forecast_of(gp, x, rows), rows);
    if (gp->writes_terms)
        add_terms(&gp->posterior.mean, x, rows, &prediction);
    return prediction;
}

static void release(void *state) {
    Gp *gp = state;
    kernel_free(&gp->prior.kernel);
    posterior_free(&gp->posterior);
    local_free(&gp->local);
}

static Forecast leave_out_exactly(const Gp *gp, const Data *data) {
    Forecast forecast = {.variance = NEW(double, data->n)};
    forecast.mean = ridge_leave_out(gp->posterior.factor, data, false, forecast.variance);
    const double unexplained = gp->posterior.diagonal + gp->posterior.group_variance;
    for (size_t i = 0; i < data->n; i++)
        forecast.variance[i] = fmax(forecast.variance[i] - unexplained, 0) * gp->prior.variance;
    return forecast;
}

// The hyper-parameters are those of all the rows.
static Status leave_out(const void *given, const Data *data, Prediction *held_out) {
    GpSettings settings = *(const GpSettings *)given;
    settings.ridge.solver = SOLVER_DIRECT;
    if (neighbors_for(&settings, data) == 0)
        memory_require(bytes_for(data->n, data->n), "leaving each row out", GIVE_UP_THE_SD);
    Gp gp = {0};
    const Status status = learn_and_condition(&settings, data, &gp);
    if (!status.failed)
        *held_out = adopt_forecast(&gp,
                                   is_local(&gp) ? local_leave_out(&gp.local, gp.prior.unit)
                                                 : leave_out_exactly(&gp, data),
                                   data->n);
    release(&gp);
    return status;
}

static bool review(const void *given, const void *state, const Diagnostics *diagnostics) {
    const GpSettings *settings = given;
    const Gp *gp = state;
    // A scale for each feature is learned past any far value or unit.
    const bool has_bad_features =
        (!settings->ard || settings->kernel.expression) &&
        review_kernel(&settings->kernel, &gp->prior.kernel, diagnostics, !settings->fixed, false);
    return has_bad_features || gp->search.is_all_noise;
}

// A choice of output that was saved holds when loading, and can also be made then.
static Status restore(const void *given, void *state) {
    const GpSettings *settings = given;
    Gp *gp = state;
    const Status status =
        check_outputs(settings, gp->likelihood->has_noise && !gp->mean_only, !is_local(gp));
    if (status.failed)
        return status;
    gp->mean_only |= settings && settings->mean_only;
    gp->latent |= settings && settings->latent;
    gp->writes_terms |= settings && settings->writes_terms;
    if (!is_local(gp))
        return needs_variance(gp) ? posterior_prepare(&gp->posterior) : SUCCESS;
    local_prepare(&gp->local);
    return SUCCESS;
}

static bool wants_variant(const void *settings) {
    return ((const GpSettings *)settings)->is_auto;
}

static const GpSettings MEAN_ONLY = {.mean_only = true};

const ModelType GP = {.name = "gp",
                      .settings_size = sizeof(GpSettings),
                      .size = sizeof(Gp),
                      .regresses = true,
                      .takes_offset = true,
                      .task = task,
                      .resolve = resolve,
                      .fit = fit,
                      .predict = predict,
                      .leave_out = leave_out,
                      .release = release,
                      .report = gp_report,
                      .review = review,
                      .store = gp_store,
                      .restore = restore,
                      .without_sd = &MEAN_ONLY,
                      .variant = &AUTO_GP,
                      .wants_variant = wants_variant};
