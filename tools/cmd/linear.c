#include "cli/learner.h"
#include "stage/learners/learners.h"

static const Tool TOOL = {
    .name = "linear",
    .summary = "fit a linear model to optimality",
    .description = "Minimises lambda/2 |w|^2 + the mean loss of w.x + b, with b unpenalised; the "
                   "squared loss is half the squared error. Writes .pred, and .prob for the "
                   "logistic loss. That loss also takes more than two classes: .class is then the "
                   "likeliest, and .pred its probability. The Poisson and Tweedie losses are half "
                   "the deviance, "
                   "and their .pred is the expected count or amount, exp(w.x + b + offset).",
    .example = "kp synth blobs | kp split | kp linear --loss logistic | kp score"};

int main(int argc, char **argv) {
    return learner_main(&TOOL, &LINEAR_STAGE, argc, argv);
}
