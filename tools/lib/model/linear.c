#include "model/linear.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "base/text.h"
#include "numeric/array.h"
#include "solve/interior_point.h"
#include "solve/newton.h"
#include "solve/whitening.h"

static Task task(const void *given) {
    const LinearSettings *settings = given;
    const int loss = settings->loss;
    return task_of_loss(loss, settings->power, loss == LOSS_BY_TARGET || loss == LOSS_LOGISTIC);
}

Linear linear_new(const Data *data, int loss, double lambda) {
    const size_t p = data->p, outputs = score_count(data->classes);
    return (Linear){.p = p,
                    .outputs = outputs,
                    .loss = loss,
                    .center = data_inlier_means(data),
                    .w = NEW(double, outputs *p),
                    .b = NEW(double, outputs),
                    .lambda = lambda};
}

// The same problem in the coordinates of whitening.h, with weights that sum to 1.
static Glm problem_of(const Linear *model, const Data *data, Matrix whitening, double level) {
    const size_t n = data->n, rank = whitening.columns;
    Glm glm = glm_new(data, &rank, 1, model->loss);
    whitening_project(whitening, data, model->center, submatrix(glm_design(&glm), 1, 0, rank, n));
    if (model->lambda > 0)
        multiply(model->lambda, transpose(whitening), whitening, 0, *glm.penalty.blocks);
    const double total_weight = sum(data->weight, n);
    for (size_t i = 0; i < n; i++)
        glm.data.weight[i] /= total_weight;
    glm_start_at(&glm, level);
    return glm;
}

static int chosen_loss(const LinearSettings *settings, const Data *data) {
    return settings->loss == LOSS_BY_TARGET ? default_loss(data) : settings->loss;
}

static double starting_level(const Data *data) {
    if (data->are_counts)
        return data_log_rate(data);
    return data->classes ? 0 : weighted_mean(data->y, data->weight, data->n);
}

static double chosen_lambda(const LinearSettings *settings, const Data *data) {
    if (!isnan(settings->lambda))
        return settings->lambda;
    const double default_cost = data->classes ? 1 : INFINITY;
    return 1 /
           ((isnan(settings->cost) ? default_cost : settings->cost) * sum(data->weight, data->n));
}

static void warn_if_no_single_optimum(const Linear *model, NewtonOutcome outcome) {
    if (model->lambda > 0 || model->loss == LOSS_SQUARED)
        return;
    if (has_log_link(model->loss)) {
        if (outcome.is_unbounded)
            warn_with(PENALIZE_OR_MERGE,
                      "the features set apart some rows whose targets are all 0, so "
                      "without a penalty the size of the weights is arbitrary");
    } else if (model->objective < 1e-9 || (model->loss == LOSS_LOGISTIC && outcome.is_unbounded)) {
        warn_with(ADD_A_PENALTY, "the classes are separable, wholly or in part, so without a "
                                 "penalty the size of the weights is arbitrary");
    }
}

static Status fit(const void *settings, const Data *data, void *state) {
    Linear *model = state;
    *model = linear_new(data, chosen_loss(settings, data), chosen_lambda(settings, data));
    const Matrix whitening = whitening_new(data, model->center, model->lambda);
    const double level = starting_level(data);
    Glm glm = problem_of(model, data, whitening, level);
    NewtonOutcome outcome = {0};
    const Status status = model->loss == LOSS_HINGE ? interior_point_solve(&glm, &outcome.steps)
                                                    : newton_solve(&glm, &outcome);
    model->iterations = outcome.steps;
    model->objective = glm_objective(&glm);
    if (!status.failed)
        warn_if_no_single_optimum(model, outcome);
    multiply(1, whitening, submatrix(glm.theta, 1, 0, whitening.columns, model->outputs), 0,
             matrix_view(model->w, model->p, model->outputs));
    for (size_t k = 0; k < model->outputs; k++)
        model->b[k] = *entry(glm.theta, 0, k) + level;
    matrix_free(whitening);
    glm_free(&glm);
    return status;
}

static double linear_score(const Linear *model, size_t output, const double *row) {
    double f = 0;
    for (size_t d = 0; d < model->p; d++)
        f += model->w[output * model->p + d] * (row[d] - model->center[d]);
    return f + model->b[output];
}

Prediction linear_predict(const void *state, const double *x, size_t rows) {
    const Linear *model = state;
    const size_t outputs = model->outputs;
    double *f = NEW(double, rows *outputs);
#pragma omp parallel for if (deserves_threads(rows, outputs * model->p))
    for (size_t i = 0; i < rows; i++) {
        for (size_t k = 0; k < outputs; k++)
            f[i * outputs + k] = linear_score(model, k, x + i * model->p);
        if (outputs > 1)
            softmax(f + i * outputs, outputs);
    }
    const Prediction prediction = outputs > 1 ? prediction_of_probabilities(f, rows, outputs)
                                              : prediction_under_loss(model->loss, f, rows);
    FREE(f);
    return prediction;
}

void linear_release(void *state) {
    Linear *model = state;
    FREE(model->center);
    FREE(model->w);
    FREE(model->b);
}

void linear_report(const void *settings, const void *state, const Names *names, Report *report) {
    (void)settings;
    const Linear *model = state;
    report_text(report, "loss", LOSS_NAMES[model->loss]);
    report_number(report, "lambda", model->lambda);
    report_number(report, "objective", model->objective);
    report_count(report, "iterations", model->iterations);
    for (size_t k = 0; k < model->outputs; k++) {
        const double *w = model->w + k * model->p;
        char *class = model->outputs > 1 ? text_format(":%s", names->labels[k]) : text_copy("");
        char *bias = text_format("bias%s", class), *weight = text_format("weight%s", class);
        report_number(report, bias, model->b[k] - dot(w, model->center, model->p));
        report_each(report, weight, names->features, w, model->p);
        FREE(class);
        FREE(bias);
        FREE(weight);
    }
}

static bool review(const void *given, const void *state, const Diagnostics *diagnostics) {
    const LinearSettings *settings = given;
    const Linear *model = state;
    const bool has_outliers = warn_of_feature_outliers(diagnostics);
    const bool has_a_cost = isnan(settings->lambda) && model->lambda > 0;
    return (has_a_cost && warn_of_weight_scale(diagnostics)) ||
           warn_of_tiny_features(diagnostics, model->lambda) || has_outliers;
}

void linear_store(Archive *file, void *state, const Names *names) {
    Linear *model = state;
    model->p = names->p;
    model->outputs = score_count(names->classes);
    store_choice(file, "loss", &model->loss, LOSS_NAMES);
    store_numbers(file, "center", &model->center, 1, model->p);
    store_numbers(file, "weights", &model->w, model->outputs, model->p);
    store_numbers(file, "bias", &model->b, 1, model->outputs);
}

const ModelType LINEAR = {.settings_size = sizeof(LinearSettings),
                          .size = sizeof(Linear),
                          .regresses = true,
                          .takes_weights = true,
                          .takes_offset = true,
                          .task = task,
                          .fit = fit,
                          .predict = linear_predict,
                          .release = linear_release,
                          .report = linear_report,
                          .review = review,
                          .store = linear_store};
