#include "model/linear.h"
#include "cli/learner.h"

static LinearSettings settings = LINEAR_DEFAULTS;

static const Option OPTIONS[] = {
    {"loss", "NAME",
     "the loss (default logistic if the target is text or has two values, else squared)",
     .choice = &settings.loss, .choices = LOSS_NAMES},
    {"lambda", "L",
     "the weight of the penalty (default 0 for the squared and Poisson losses, else as --cost 1)",
     .number = &settings.lambda, .range = NOT_NEGATIVE, .takes_list = true},
    {"cost", "C", "the same as --lambda 1/(C x train rows)", .number = &settings.cost,
     .range = BETWEEN(1e-100, 1e100), .takes_list = true},
    {0}};

static Tool tool = {
    .name = "linear",
    .summary = "fit a linear model to optimality",
    .description = "Minimises lambda/2 |w|^2 + the mean loss of w.x + b, with b unpenalised; the "
                   "squared loss is half the squared error. Writes .pred, and .prob for the "
                   "logistic loss. That loss also takes more than two classes: .class is then the "
                   "likeliest, and .pred its probability. The Poisson loss is half the deviance, "
                   "and its .pred is the expected count, exp(w.x + b + offset).",
    .example = "kp synth blobs | kp split | kp linear --loss logistic | kp score",
    .options = OPTIONS};

static void check(void) {
    options_exclude("lambda", "cost");
}

int main(int argc, char **argv) {
    return learner_main(&tool, &LINEAR, &settings, check, argc, argv);
}
