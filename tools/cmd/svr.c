#include "cli/learner.h"
#include "stage/learners/learners.h"

static const Tool TOOL = {
    .name = "svr",
    .summary = "regress with a kernel support vector machine",
    .description =
        "Solves the dual of epsilon-insensitive regression, with an unpenalised bias, "
        "and writes .pred. The cost, epsilon and the tolerance are in the target's units.",
    .example = "kp synth friedman | kp split | kp standardize | kp svr --cost 30 | kp score"};

int main(int argc, char **argv) {
    return learner_main(&TOOL, &SVR_STAGE, argc, argv);
}
