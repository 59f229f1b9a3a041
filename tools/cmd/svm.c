#include "cli/learner.h"
#include "stage/learners/learners.h"

static const Tool TOOL = {
    .name = "svm",
    .summary = "classify with a kernel support vector machine",
    .description = "Solves the dual of the soft-margin SVM, with an unpenalised bias, and writes "
                   "the score as .pred. With more than two classes, a machine for each pair votes: "
                   ".class is the winner, and .pred the share of its pairs that it won.",
    .example = "kp synth moons | kp split | kp svm --gamma 0.5,1,2 --cost 1,10 | kp score"};

int main(int argc, char **argv) {
    return learner_main(&TOOL, &SVM_STAGE, argc, argv);
}
