#include "model/loss.h"

const char *const LOSS_NAMES[] = {
    [LOSS_SQUARED] = "squared", [LOSS_LOGISTIC] = "logistic",           [LOSS_POISSON] = "poisson",
    [LOSS_HINGE] = "hinge",     [LOSS_SQUARED_HINGE] = "squared-hinge", NULL};

TaskKind task_of_loss(int loss) {
    if (loss == LOSS_BY_TARGET)
        return TASK_EITHER;
    if (loss == LOSS_POISSON)
        return TASK_COUNTS;
    return loss == LOSS_SQUARED ? TASK_VALUES : TASK_CLASSES;
}

int default_loss(const Data *data) {
    if (data->are_counts)
        return LOSS_POISSON;
    return data->classes ? LOSS_LOGISTIC : LOSS_SQUARED;
}

Prediction prediction_under_loss(int loss, const double *scores, size_t n) {
    return loss == LOSS_POISSON ? prediction_of_log_means(scores, n)
                                : prediction_of_scores(scores, n, loss == LOSS_LOGISTIC);
}
