#include "cli/kernel_options.h"
#include "cli/learner.h"

static SvmSettings settings = SVM_DEFAULTS;

static Tool tool = {
    .name = "svm",
    .summary = "classify with a kernel support vector machine",
    .description = "Solves the dual of the soft-margin SVM, with an unpenalised bias, and writes "
                   "the score as .pred. With more than two classes, a machine for each pair votes: "
                   ".class is the winner, and .pred the share of its pairs that it won.",
    .example = "kp synth moons | kp split | kp svm --gamma 0.5,1,2 --cost 1,10 | kp score"};

static void check(void) {
    check_kernel_options(&settings.kernel);
}

int main(int argc, char **argv) {
    add_kernel_options(&tool, &settings.kernel, KERNEL_NAMES);
    add_machine_options(&tool, &settings.machine);
    return learner_main(&tool, &SVM, &settings, check, argc, argv);
}
