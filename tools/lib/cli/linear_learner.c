#include "cli/linear_learner.h"

#include "base/memory.h"
#include "base/text.h"
#include "numeric/array.h"

const char *const LINEAR_LOSSES[] = {"squared", "logistic", "hinge", "squared-hinge", NULL};
Linear linear_model;

static Prediction predict(const double *x, size_t rows) {
    return linear_predict(&linear_model, x, rows);
}

static void report(Report *report, const Schema *schema) {
    const Linear *model = &linear_model;
    report_text(report, "loss", LINEAR_LOSSES[model->loss]);
    report_number(report, "lambda", model->lambda);
    report_number(report, "objective", model->objective);
    report_count(report, "iterations", model->iterations);
    for (size_t k = 0; k < model->outputs; k++) {
        const double *w = model->w + k * model->p;
        const char *colon = model->outputs > 1 ? ":" : "", *label = *colon ? schema->labels[k] : "";
        char *bias = text_format("bias%s%s", colon, label),
             *weight = text_format("weight%s%s", colon, label);
        report_number(report, bias, model->b[k] - dot(w, model->center, model->p));
        report_each(report, weight, schema->features, w, model->p);
        free(bias);
        free(weight);
    }
}

static void store(Archive *file, const Schema *schema) {
    Linear *model = &linear_model;
    model->p = schema->p;
    model->outputs = schema->classes > 2 ? schema->classes : 1;
    store_choice(file, "loss", &model->loss, LINEAR_LOSSES);
    store_numbers(file, "center", &model->center, 1, model->p);
    store_numbers(file, "weights", &model->w, model->outputs, model->p);
    store_numbers(file, "bias", &model->b, 1, model->outputs);
}

static void release(void) {
    linear_free(&linear_model);
}

Learner linear_learner(void) {
    return (Learner){.takes_weights = true,
                     .predict = predict,
                     .report = report,
                     .store = store,
                     .release = release};
}
