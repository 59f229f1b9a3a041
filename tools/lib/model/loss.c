#include "model/loss.h"

const char *const LOSS_NAMES[] = {[LOSS_SQUARED] = "squared",
                                  [LOSS_LOGISTIC] = "logistic",
                                  [LOSS_POISSON] = "poisson",
                                  [LOSS_TWEEDIE] = "tweedie",
                                  [LOSS_HINGE] = "hinge",
                                  [LOSS_SQUARED_HINGE] = "squared-hinge",
                                  NULL};

static TaskKind kind_of_task(int loss) {
    if (loss == LOSS_BY_TARGET)
        return TASK_EITHER;
    if (has_log_link(loss))
        return TASK_COUNTS;
    return loss == LOSS_SQUARED ? TASK_VALUES : TASK_CLASSES;
}

Task task_of_loss(int loss, double power, bool takes_many_classes) {
    return (Task){.kind = kind_of_task(loss),
                  .takes_many_classes = takes_many_classes,
                  .power = loss == LOSS_TWEEDIE ? power : 0};
}

int default_loss(const Data *data) {
    if (data->are_counts)
        return data_power(data) > 1 ? LOSS_TWEEDIE : LOSS_POISSON;
    return data->classes ? LOSS_LOGISTIC : LOSS_SQUARED;
}

Prediction prediction_under_loss(int loss, const double *scores, size_t n) {
    return has_log_link(loss) ? prediction_of_log_means(scores, n)
                              : prediction_of_scores(scores, n, loss == LOSS_LOGISTIC);
}
