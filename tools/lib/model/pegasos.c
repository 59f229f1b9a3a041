#include "model/pegasos.h"

#include "base/memory.h"
#include "base/message.h"

static Task task(const void *settings) {
    (void)settings;
    return (Task){.kind = TASK_CLASSES};
}

static Status resolve(void *settings, const Data *train, size_t seed) {
    (void)train;
    ((PegasosSettings *)settings)->seed = seed;
    return SUCCESS;
}

// The steps give only w. Given that, the loss is piecewise linear in b, with a kink at y − w·x for
// each row, and least where the kinks passed outweigh the positive rows.
static double best_bias(const double *scores, const Data *data) {
    double *kink = NEW(double, data->n), slope = 0;
    for (size_t i = 0; i < data->n; i++) {
        kink[i] = data->y[i] - scores[i];
        slope -= data->y[i] > 0 ? data->weight[i] : 0;
    }
    size_t *order = sort_order(kink, data->n), k = 0;
    while (k + 1 < data->n && (slope += data->weight[order[k]]) < 0)
        k++;
    const double bias =
        slope == 0 && k + 1 < data->n ? (kink[order[k]] + kink[order[k + 1]]) / 2 : kink[order[k]];
    FREE(kink);
    FREE(order);
    return bias;
}

static double objective_of(const Linear *model, const double *scores, const Data *data) {
    double loss = 0;
    for (size_t i = 0; i < data->n; i++)
        loss += data->weight[i] * fmax(0, 1 - data->y[i] * (scores[i] + *model->b));
    return model->lambda / 2 * dot(model->w, model->w, model->p) +
           loss / sum(data->weight, data->n);
}

static Status fit(const void *given, const Data *data, void *state) {
    const PegasosSettings *settings = given;
    Linear *model = state;
    *model = linear_new(data, LOSS_HINGE, settings->lambda);
    model->lower_bound = subgradient_descend(*settings, data, model->center, model->w);
    Prediction unbiased = linear_predict(model, data->x, data->n);
    *model->b = best_bias(unbiased.pred, data);
    model->objective = objective_of(model, unbiased.pred, data);
    prediction_free(&unbiased);
    model->iterations = data->n * settings->epochs;
    return SUCCESS;
}

static bool review(const void *settings, const void *state, const Diagnostics *diagnostics) {
    (void)settings;
    const Linear *model = state;
    const bool has_bad_scales =
        warn_of_feature_outliers(diagnostics) || warn_of_tiny_features(diagnostics, model->lambda);
    const bool has_wide_gap =
        model->objective > 2 * model->lower_bound && model->objective > model->lower_bound + 0.01;
    if (has_wide_gap)
        warn_with(has_bad_scales ? NO_REMEDY : STEP_FOR_LONGER,
                  "the objective is %.3g, and the optimum may be as low as %.3g", model->objective,
                  model->lower_bound);
    return has_bad_scales || has_wide_gap;
}

const ModelType PEGASOS = {.settings_size = sizeof(PegasosSettings),
                           .size = sizeof(Linear),
                           .takes_weights = true,
                           .task = task,
                           .resolve = resolve,
                           .fit = fit,
                           .predict = linear_predict,
                           .release = linear_release,
                           .report = linear_report,
                           .review = review,
                           .store = linear_store};
