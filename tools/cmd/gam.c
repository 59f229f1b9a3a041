#include "model/gam.h"
#include "base/memory.h"
#include "cli/learner.h"

enum { MOST_KNOTS = 200 };

static const char *const LOSSES[] = {"squared", "logistic", NULL};
static int loss = -1;
static size_t knots = 20;

static const Option OPTIONS[] = {
    {"loss", "NAME",
     "the loss (default logistic if the target is text or has two values, else squared)",
     .choice = &loss, .choices = LOSSES},
    {"knots", "K", "the most for one feature", .count = &knots, .range = BETWEEN(2, MOST_KNOTS),
     .takes_list = true},
    {0}};

static Tool tool = {
    .name = "gam",
    .summary = "fit an additive model of penalised splines",
    .description =
        "Gives each feature a cubic spline with knots at its quantiles, or a broken line "
        "if it has few distinct values, and chooses each one's smoothness from the train "
        "rows. A spline is level beyond the train rows' range. Writes .pred, and .prob "
        "for the logistic loss.",
    .example = "kp synth friedman | kp split | kp gam | kp score",
    .groups = {OPTIONS}};

static Gam model;

static Task task(void) {
    return (Task){.aim = loss < 0 ? AIM_EITHER : loss == LOSS_SQUARED ? AIM_VALUES : AIM_CLASSES};
}

static void fit(const Data *data) {
    gam_fit(&model, data, data->classes ? LOSS_LOGISTIC : LOSS_SQUARED, knots);
}

static void review(const Survey *survey) {
    warn_of_far_features(survey);
}

static Prediction predict(const double *x, size_t rows) {
    return gam_predict(&model, x, rows);
}

static void report(Report *report, const Schema *schema) {
    report_count(report, "iterations", model.iterations);
    report_each(report, "freedom", schema->features, model.freedom, model.p);
}

static void store(Archive *file, const Schema *schema) {
    if (file->is_loading)
        model = (Gam){schema->p, schema->classes ? LOSS_LOGISTIC : LOSS_SQUARED,
                      .splines = NEW(Spline, schema->p)};
    for (Spline *spline = model.splines; spline < model.splines + model.p; spline++) {
        store_count(file, "order", &spline->order);
        archive_check(file, spline->order == 2 || spline->order == 4, "order");
        store_count(file, "knot-count", &spline->knot_count);
        store_numbers(file, "knots", &spline->knots, 1, spline->knot_count);
        for (size_t k = 1; k < spline->knot_count; k++)
            archive_check(file, spline->knots[k] > spline->knots[k - 1], "knots");
    }
    store_numbers(file, "coefficients", &model.coefficients, 1, gam_width(&model));
}

static void release(void) {
    gam_free(&model);
}

int main(int argc, char **argv) {
    static const Learner LEARNER = {.task = task,
                                    .regresses = true,
                                    .takes_weights = true,
                                    .fit = fit,
                                    .review = review,
                                    .predict = predict,
                                    .report = report,
                                    .store = store,
                                    .release = release};
    return learner_main(&tool, &LEARNER, argc, argv);
}
