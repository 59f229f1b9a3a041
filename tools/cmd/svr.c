#include "cli/svm_learner.h"

static const Option OPTIONS[] = {{"epsilon", "E", "errors up to this size cost nothing",
                                  .number = &svm_settings.epsilon, .range = NOT_NEGATIVE,
                                  .takes_list = true},
                                 {0}};

static Tool tool = {
    .name = "svr",
    .summary = "regress with a kernel support vector machine",
    .description =
        "Solves the dual of epsilon-insensitive regression, with an unpenalised bias, "
        "and writes .pred. The cost, epsilon and the tolerance are in the target's units.",
    .example = "kp synth friedman | kp split | kp standardize | kp svr --cost 30 | kp score",
    .groups = {KERNEL_OPTIONS, SVM_OPTIONS, OPTIONS}};

int main(int argc, char **argv) {
    const Learner learner = svm_learner(true);
    return learner_main(&tool, &learner, argc, argv);
}
