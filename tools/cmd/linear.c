#include "cli/linear_learner.h"
#include "numeric/array.h"

static int loss = -1;
static double lambda = NAN, cost = NAN;

static const Option OPTIONS[] = {
    {"loss", "NAME",
     "the loss (default logistic if the target is text or has two values, else squared)",
     .choice = &loss, .choices = LINEAR_LOSSES},
    {"lambda", "L", "the weight of the penalty (default 0 for the squared loss, else as --cost 1)",
     .number = &lambda, .range = NOT_NEGATIVE, .takes_list = true},
    {"cost", "C", "the same as --lambda 1/(C x train rows)", .number = &cost,
     .range = BETWEEN(1e-100, 1e100), .takes_list = true},
    {0}};

static Tool tool = {
    .name = "linear",
    .summary = "fit a linear model to optimality",
    .description = "Minimises lambda/2 |w|^2 + the mean loss of w.x + b, with b unpenalised; the "
                   "squared loss is half the squared error. Writes .pred, and .prob for the "
                   "logistic loss. That loss also takes more than two classes: .class is then the "
                   "likeliest, and .pred its probability.",
    .example = "kp synth blobs | kp split | kp linear --loss logistic | kp score",
    .groups = {OPTIONS}};

static Task task(void) {
    options_exclude("lambda", "cost");
    return (Task){loss < 0               ? AIM_EITHER
                  : loss == LOSS_SQUARED ? AIM_VALUES
                                         : AIM_CLASSES,
                  .takes_many_classes = loss < 0 || loss == LOSS_LOGISTIC};
}

static void fit(const Data *data) {
    const int chosen = loss >= 0 ? loss : data->classes ? LOSS_LOGISTIC : LOSS_SQUARED;
    const double c = !isnan(cost) ? cost : chosen == LOSS_SQUARED ? INFINITY : 1;
    linear_fit(&linear_model, data, chosen,
               isnan(lambda) ? 1 / (c * sum(data->weight, data->n)) : lambda);
}

static void review(const Survey *survey) {
    warn_of_far_features(survey);
    const bool is_scaled =
        isnan(lambda) && linear_model.lambda > 0 && warn_of_weight_scale(survey, "cost");
    if (!is_scaled)
        warn_of_muted_features(survey, linear_model.lambda);
}

int main(int argc, char **argv) {
    Learner learner = linear_learner();
    learner.task = task;
    learner.fit = fit;
    learner.review = review;
    learner.regresses = true;
    return learner_main(&tool, &learner, argc, argv);
}
