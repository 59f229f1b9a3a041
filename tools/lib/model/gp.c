// Puts a GP's four parts together: a kernel, a likelihood, the criterion that is searched, and the
// posterior that predicts.
#include "model/gp.h"

#include "base/memory.h"
#include "data/copies.h"
#include "gp/mll/composite_kernel.h"
#include "gp/mll/named_kernel.h"
#include "kernel/expression.h"
#include "kernel/structure.h"
#include "model/gp_state.h"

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

// A new row is conditioned on twice this many neighbours. Where that would be all the train rows,
// the exact GP is the same thing and quicker, so there are none.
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
    const double mean = is_gaussian(gp->likelihood) ? gp->likelihood->center(data) : 0;
    for (size_t i = 0; i < count; i++) {
        add_multiple(standard.x + i * data->p, -1, origin, data->p);
        standard.y[i] = (standard.y[i] - mean) / gp->prior.unit;
    }
    FREE(rows);
    return standard;
}

static Status search_expression(Gp *gp, const GpSettings *settings, const SearchPlan *plan) {
    Expression expression;
    const Vocabulary features = {
        .count = plan->data->p, .names = plan->data->names, .has_own_lengths = settings->ard};
    Status status = expression_parse(settings->kernel.expression, &features, &expression);
    kernel_free(&gp->prior.kernel);
    gp->prior.kernel = kernel_copy(&expression.kernel);
    if (!status.failed) {
        place_origins(&settings->kernel, plan->data, &gp->prior.kernel);
        status = learn_composite_kernel(plan, expression.is_held, &gp->prior, &gp->search);
    }
    expression_free(&expression);
    return status;
}

static Status learn_prior(Gp *gp, const GpSettings *settings, const Data *data,
                          const double *origin) {
    Data standard = search_data(gp, data, origin);
    const SearchPlan plan = {.likelihood = gp->likelihood,
                             .data = &standard,
                             .neighbors = neighbors_for(settings, data),
                             .seed = settings->seed};
    const Status status = settings->kernel.expression
                              ? search_expression(gp, settings, &plan)
                              : learn_named_kernel(&plan, sets_kernel_scale(&settings->kernel),
                                                   &gp->prior, &gp->search);
    data_free(&standard);
    if (status.failed)
        return status;
    if (gp->search.is_all_noise)
        warn_with(
            LOOK_HARDER,
            "the search found nothing but noise, so the features hardly affect the predictions");
    else if (!gp->search.converged)
        warn_with(TRY_ANOTHER_KERNEL,
                  "the search stopped before the marginal likelihood had reached a peak");
    return SUCCESS;
}

// An expected count depends on the variance too.
static GpNeed need_of(const Gp *gp) {
    return !gp->outputs.mean_only || gp->likelihood == &POISSON ? NEED_VARIANCES : NEED_MEANS;
}

// The order of the posterior's rows, which Vecchia's approximation needs to be random.
static size_t *row_order(const GpSettings *settings, const Data *data) {
    if (neighbors_for(settings, data) == 0)
        return first_numbers(data->n);
    Random *random = random_new(settings->seed);
    size_t *order = random_permutation(random, data->n);
    random_free(random);
    return order;
}

static void check_memory(const GpSettings *settings, const Data *data) {
    const size_t side = 2 * neighbors_for(settings, data);
    if (side > 0)
        memory_require(bytes_for(side, side) * omp_get_max_threads() +
                           bytes_for(min_size(data->n, MOST_CONDITIONALS), side),
                       "so many neighbours", USE_FEWER_NEIGHBORS);
    else if (!is_gaussian(likelihood_for(settings)))
        memory_require(bytes_for(data->n, 2 * data->n),
                       settings->classify ? "GP classification" : "a GP of counts",
                       GIVE_UP_LAPLACE);
    else if (!settings->mean_only)
        memory_require(exact_bytes(data->n), "the predictive sd", GIVE_UP_THE_SD);
}

static double *origin_for(const Gp *gp, const Data *data) {
    return kernel_is_stationary(&gp->prior.kernel) ? data_inlier_means(data) : NEW(double, data->p);
}

static bool searches(const GpSettings *settings, const Data *data) {
    return !settings->fixed && moments(data->y, data->n, 1).sd > 0;
}

static Status learn(const GpSettings *settings, const Data *data, Gp *gp) {
    check_memory(settings, data);
    const Likelihood *likelihood = likelihood_for(settings);
    const double sd = moments(data->y, data->n, 1).sd;
    const bool has_ard = searches(settings, data) && settings->ard;
    if (!settings->fixed && !searches(settings, data))
        warn("the target is constant, so no hyper-parameter was learned");
    *gp = (Gp){.likelihood = likelihood,
               .prior = {.kernel = chosen_kernel(&settings->kernel, data, has_ard ? data->p : 1),
                         .variance = settings->variance,
                         .noise = is_gaussian(likelihood) ? settings->noise : 0,
                         .unit = sd > 0 && is_gaussian(likelihood) ? sd : 1,
                         .nuisance = settings->nuisance},
               .outputs = {.mean_only = settings->mean_only,
                           .latent = settings->latent,
                           .writes_terms = settings->writes_terms},
               .evidence = NAN};
    double *origin = origin_for(gp, data);
    const Status status =
        searches(settings, data) ? learn_prior(gp, settings, data, origin) : SUCCESS;
    FREE(origin);
    return status;
}

static Status condition(const GpSettings *settings, const Data *data, bool leaves_out, Gp *gp) {
    const bool has_ard = searches(settings, data) && settings->ard;
    double *origin = origin_for(gp, data);
    size_t *order = row_order(settings, data);
    Conditioning how = {.order = order,
                        .neighbors = neighbors_for(settings, data),
                        .solver = settings->ridge,
                        .need = leaves_out ? NEED_LEAVE_OUT : need_of(gp)};
    // Scaling each feature on its own would round away the digits of one that lies far from 0.
    how.origin = has_ard || how.neighbors > 0 ? origin : NULL;
    if (leaves_out || (how.solver.solver == SOLVER_AUTO && !settings->mean_only))
        how.solver.solver = SOLVER_DIRECT;
    const Status status = gp_condition(gp, data, &how);
    FREE(order);
    FREE(origin);
    return status;
}

static Status fit(const void *settings, const Data *data, void *state) {
    const Status status = learn(settings, data, state);
    return status.failed ? status : condition(settings, data, false, state);
}

// Turns what the posterior says of the function into what is predicted of new observations. It
// takes over the arrays.
static Prediction adopt_predictive(const Gp *gp, Predictive f, size_t rows) {
    Prior prior = gp->prior;
    if (gp->outputs.latent)
        prior.noise = prior.nuisance.of[GROUP_VARIANCE] = 0;
    gp_rescale(gp, f, rows);
    const size_t observed = need_of(gp) == NEED_VARIANCES ? rows : 0;
#pragma omp parallel for
    for (size_t i = 0; i < observed; i++) {
        const Observation o = gp->likelihood->observe(&prior, f.mean[i], f.variance[i]);
        f.mean[i] = o.value;
        f.variance[i] = o.spread;
    }
    Prediction prediction = {.pred = f.mean};
    if (gp->outputs.mean_only)
        FREE(f.variance);
    else
        *(gp->likelihood == &LOGISTIC ? &prediction.prob : &prediction.sd) = f.variance;
    return prediction;
}

// Each term's part of the function's mean.
static void add_terms(const Posterior *posterior, const double *x, size_t rows,
                      Prediction *prediction) {
    const Kernel *kernel = &posterior->train.kernel;
    Expansion part = exact_mean(&posterior->train, &posterior->exact, &(double){0});
    size_t *terms = kernel_terms(kernel, &prediction->term_count);
    prediction->terms = NEW(double, prediction->term_count *rows);
    for (size_t t = 0; t < prediction->term_count; t++) {
        part.kernel = kernel_subtree(kernel, terms[t]);
        double *values = expansion_predict(&part, x, rows);
        add_multiple(prediction->terms + t * rows, 1, values, rows);
        FREE(values);
        kernel_free(&part.kernel);
    }
    FREE(terms);
}

static Prediction predict(const void *state, const double *x, size_t rows) {
    const Gp *gp = state;
    Prediction prediction =
        adopt_predictive(gp, posterior_predict(&gp->posterior, x, rows, need_of(gp)), rows);
    if (gp->outputs.writes_terms)
        add_terms(&gp->posterior, x, rows, &prediction);
    return prediction;
}

static void release(void *state) {
    Gp *gp = state;
    kernel_free(&gp->prior.kernel);
    posterior_free(&gp->posterior);
}

// The hyper-parameters are those of all the rows, so the full fit needs no search of its own.
static Status leave_out(const void *settings, const Data *data, Trial *trial) {
    if (neighbors_for(settings, data) == 0)
        memory_require(bytes_for(data->n, data->n), "leaving each row out", GIVE_UP_THE_SD);
    Model model = model_new(&GP);
    Gp *gp = model.state;
    Status status = learn(settings, data, gp);
    if (!status.failed)
        status = condition(settings, data, true, gp);
    size_t *order = row_order(settings, data), *place = code_order(order, data->n);
    if (!status.failed)
        trial->held_out =
            adopt_predictive(gp, posterior_leave_out(&gp->posterior, place, data->n), data->n);
    FREE(order);
    FREE(place);
    if (status.failed || !searches(settings, data)) {
        model_free(&model);
        return status;
    }
    posterior_free(&gp->posterior);
    gp->posterior = (Posterior){0};
    trial->full_fit = model;
    return condition(settings, data, false, gp);
}

static bool review(const void *given, const void *state, const Diagnostics *diagnostics) {
    const GpSettings *settings = given;
    const Gp *gp = state;
    // A scale for each feature is learned past any outlier or unit.
    const bool has_bad_features =
        (!settings->ard || settings->kernel.expression) &&
        review_kernel(&settings->kernel, &gp->prior.kernel, diagnostics, !settings->fixed, false);
    return has_bad_features || gp->search.is_all_noise;
}

static Status restore(const void *settings, void *state) {
    Gp *gp = state;
    const Status status = choose_outputs(settings, is_gaussian(gp->likelihood),
                                         !is_vecchia(&gp->posterior), &gp->outputs);
    return status.failed ? status : posterior_fit(&gp->posterior, need_of(gp));
}

static bool wants_variant(const void *settings) {
    return ((const GpSettings *)settings)->is_auto;
}

static const GpSettings MEAN_ONLY = {.mean_only = true};

const ModelType GP = {.settings_size = sizeof(GpSettings),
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
