#include "model/krr.h"

#include "base/memory.h"
#include "numeric/array.h"
#include "solve/leave_out.h"
#include "solve/nystrom_pcg.h"

enum { LARGEST_SMALL = 3000 }; // rows of a path that leaves threads idle

static bool is_exact(const KrrSettings *settings) {
    return settings->centers == SIZE_MAX;
}

static Task task(const void *settings) {
    return (Task){.kind = TASK_VALUES,
                  .expression = ((const KrrSettings *)settings)->kernel.expression};
}

static bool runs_out_of_core(const void *state) {
    const KrrSettings *settings = state;
    return !is_exact(settings) && !settings->kernel.expression;
}

static Status resolve(void *state, const Data *train, size_t seed) {
    KrrSettings *settings = state;
    settings->seed = seed;
    settings->kernel.keeps_origin = settings->ridge.no_center;
    return resolve_kernel(&settings->kernel, train);
}

static Status solve_on_centers(Nystrom *sums, const RidgeSettings *settings, const Data *data,
                               Ridge *model) {
    if (nystrom_should_iterate(sums, data, settings)) {
        const Status status = nystrom_iterate(sums, data, settings, model);
        if (!status.failed || settings->solver != SOLVER_AUTO)
            return status;
        note("conjugate gradients did not converge in %zu iterations; solving directly",
             model->solve.iterations);
        ridge_free(model);
        *model = (Ridge){0};
    }
    nystrom_accumulate(sums, data, 1);
    return nystrom_solve(sums, settings->lambda, settings->no_center, &model->f);
}

static Status fit_on_centers(const KrrSettings *settings, const Kernel *kernel, const Data *data,
                             Ridge *model) {
    Nystrom sums = {0};
    Status status = nystrom_start(&sums, data, kernel, settings->centers, settings->seed,
                                  settings->ridge.lambda);
    if (!status.failed)
        status = solve_on_centers(&sums, &settings->ridge, data, model);
    nystrom_free(&sums);
    return status;
}

// Only a GP has a use for the direct solver's factor.
static Status fit_exactly(const KrrSettings *settings, const Kernel *kernel, const Data *data,
                          Ridge *model) {
    const Status status = ridge_fit(&settings->ridge, kernel, data, model);
    matrix_free(model->factor);
    model->factor = (Matrix){0};
    return status;
}

static Status fit(const void *state, const Data *data, void *model) {
    const KrrSettings *settings = state;
    Kernel kernel = chosen_kernel(&settings->kernel, data, 1);
    const Status status = is_exact(settings) ? fit_exactly(settings, &kernel, data, model)
                                             : fit_on_centers(settings, &kernel, data, model);
    kernel_free(&kernel);
    return status;
}

// The sums over all the folds also give each λ's fit to all rows, without another pass over them.
static bool path_on_centers(const KrrSettings *settings, const Kernel *kernel, const Data *data,
                            const Folds *folds, const double *lambda, size_t count, double *f,
                            Trial *trials) {
    const bool no_center = settings->ridge.no_center;
    Nystrom sums = {0};
    Status status = nystrom_start(&sums, data, kernel, settings->centers, settings->seed,
                                  smallest(lambda, count));
    if (!status.failed)
        status = nystrom_cross_validate(&sums, data, folds, no_center, lambda, count, f);
    for (size_t k = 0; k < count && !status.failed; k++) {
        trials[k].full_fit = model_new(&KRR);
        Ridge *model = trials[k].full_fit.state;
        status = nystrom_solve(&sums, lambda[k], no_center, &model->f);
    }
    nystrom_free(&sums);
    return !status.failed;
}

static bool cross_validate(const void *state, const Data *data, const Folds *folds,
                           const double *values, size_t count, Trial *trials) {
    const KrrSettings *settings = state;
    if (folds->look_forward || // both paths fit each fold's complement
        (!is_exact(settings) && settings->ridge.solver == SOLVER_ITERATIVE))
        return false;
    const double *lambda = values ? values : &settings->ridge.lambda;
    Kernel kernel = chosen_kernel(&settings->kernel, data, 1);
    double *f = NEW(double, count * data->n);
    const bool is_solved =
        is_exact(settings)
            ? ridge_cross_validate(data, folds, &kernel, &settings->ridge, lambda, count, f)
            : path_on_centers(settings, &kernel, data, folds, lambda, count, f, trials);
    for (size_t k = 0; is_solved && k < count; k++)
        trials[k].held_out = prediction_of_scores(f + k * data->n, data->n, false);
    FREE(f);
    kernel_free(&kernel);
    return is_solved;
}

static bool is_small(const void *settings, const Data *data) {
    return is_exact(settings) && !data->comm && data->n <= LARGEST_SMALL;
}

static Status leave_out(const void *state, const Data *data, Trial *trial) {
    const KrrSettings *settings = state;
    RidgeSettings direct = settings->ridge;
    direct.solver = SOLVER_DIRECT;
    memory_require(bytes_for(data->n, data->n), "leaving each row out", USE_FOLDS);
    Kernel kernel = chosen_kernel(&settings->kernel, data, 1);
    Ridge ridge;
    const Status status = ridge_fit(&direct, &kernel, data, &ridge);
    if (!status.failed) {
        triangular_invert(ridge.factor);
        trial->held_out.pred =
            leave_out_predictions(ridge.factor, data->group, vector_view(data->y, data->n),
                                  direct.no_center ? NULL : data->weight, NULL);
    }
    ridge_free(&ridge);
    kernel_free(&kernel);
    return status;
}

static Prediction predict(const void *state, const double *x, size_t rows) {
    const Ridge *model = state;
    return (Prediction){.pred = expansion_predict(&model->f, x, rows)};
}

static void release(void *model) {
    ridge_free(model);
}

static void report(const void *given, const void *state, const Names *names, Report *report) {
    const KrrSettings *settings = given;
    const Ridge *model = state;
    report_kernel(report, &model->f.kernel, names);
    report_number(report, "lambda", settings->ridge.lambda);
    if (!is_exact(settings))
        report_count(report, "centers_kept", model->f.count);
    if (model->solve.solver != SOLVER_AUTO)
        report_solver(report, &model->solve);
}

static bool review(const void *given, const void *model, const Diagnostics *diagnostics) {
    const KrrSettings *settings = given;
    const bool has_bad_features = review_kernel(
        &settings->kernel, &((const Ridge *)model)->f.kernel, diagnostics, false, false);
    return warn_of_weight_scale(diagnostics) || has_bad_features;
}

static void store(Archive *file, void *state, const Names *names) {
    Ridge *model = state;
    expansion_store(file, &model->f, names->p, 1);
}

static const PathSolver ALONG_LAMBDA = {.offset = offsetof(KrrSettings, ridge.lambda),
                                        .cross_validate = cross_validate,
                                        .is_small = is_small};

const ModelType KRR = {.settings_size = sizeof(KrrSettings),
                       .size = sizeof(Ridge),
                       .regresses = true,
                       .takes_weights = true,
                       .runs_on_ranks = true,
                       .task = task,
                       .runs_out_of_core = runs_out_of_core,
                       .resolve = resolve,
                       .fit = fit,
                       .predict = predict,
                       .leave_out = leave_out,
                       .release = release,
                       .report = report,
                       .review = review,
                       .store = store,
                       .path_solver = &ALONG_LAMBDA};
