#include "study/phases/state.h"

static const Metric RMSE = {
    .name = "rmse",
    .title = "RMSE",
    .meaning = "the root of the mean squared error, in the target's units; lower is better",
    .sign = 1};
static const Metric LOG_RMSE = {.name = "rmse",
                                .title = "log RMSE",
                                .meaning =
                                    "the root of the mean squared error of the logarithm, so "
                                    "that 0.1 means errors of about 10%; lower is better",
                                .sign = 1};
static const Metric POISSON_DEVIANCE = {.name = "poisson_deviance",
                                        .title = "Poisson deviance",
                                        .meaning = "like a mean squared error, but allows more "
                                                   "error where more is expected; lower is better",
                                        .sign = 1};
static const Metric TWEEDIE_DEVIANCE = {.name = "tweedie_deviance",
                                        .title = "Tweedie deviance",
                                        .meaning = "like a mean squared error, but allows more "
                                                   "error where more is expected; lower is better",
                                        .sign = 1};
static const Metric AUC = {.name = "auc",
                           .title = "AUC",
                           .meaning = "how often a positive row is ranked above a negative one; "
                                      "0.5 is chance, and 1 is perfect",
                           .sign = -1};
static const Metric LOG_LOSS = {
    .name = "logloss",
    .title = "log-loss",
    .meaning = "the mean of minus the logarithm of the true class's probability; lower is better",
    .sign = 1};

const Metric *importance_metric(const Study *study) {
    return !is_regression(study) ? &LOG_LOSS : is_transformed(study) ? &LOG_RMSE : &RMSE;
}

const Metric *selection_metric(const Study *study) {
    if (has_log_link(study))
        return study->loss == FIT_POISSON ? &POISSON_DEVIANCE : &TWEEDIE_DEVIANCE;
    return has_two_classes(study) ? &AUC : importance_metric(study);
}

Words score_command(const Study *study, const char *flags) {
    Words command = words_of(phrase("score %s %s", task_flag(study), flags));
    if (study->loss == FIT_TWEEDIE)
        add_option(&command, "--power", TWEEDIE_POWER);
    add_given(&command, "--weight");
    return command;
}

const char *positive_class(const Study *study) {
    return study->target.positive ? study->target.positive : study->target.names.labels[1];
}

void study_free(Study *study) {
    table_free(study->split);
    typed_target_free(&study->target);
    pool_free();
}
