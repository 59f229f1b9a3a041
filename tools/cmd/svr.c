#include "cli/kernel_options.h"
#include "cli/learner.h"

static SvmSettings settings = SVM_DEFAULTS;

static const Option OPTIONS[] = {{"epsilon", "E", "errors up to this size cost nothing",
                                  .number = &settings.machine.epsilon, .range = NOT_NEGATIVE,
                                  .takes_list = true},
                                 {0}};

static Tool tool = {
    .name = "svr",
    .summary = "regress with a kernel support vector machine",
    .description =
        "Solves the dual of epsilon-insensitive regression, with an unpenalised bias, "
        "and writes .pred. The cost, epsilon and the tolerance are in the target's units.",
    .example = "kp synth friedman | kp split | kp standardize | kp svr --cost 30 | kp score"};

static void check(void) {
    check_kernel_options(&settings.kernel);
}

int main(int argc, char **argv) {
    add_kernel_options(&tool, &settings.kernel, KERNEL_NAMES);
    add_machine_options(&tool, &settings.machine);
    tool_add_options(&tool, OPTIONS);
    return learner_main(&tool, &SVR, &settings, check, argc, argv);
}
