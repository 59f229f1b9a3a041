#include "cli/learner.h"
#include "stage/learners/learners.h"

static const Tool TOOL = {
    .name = "pegasos",
    .summary = "fit a linear SVM by stochastic sub-gradient steps",
    .description =
        "Lowers the objective of `linear --loss hinge` by steps of size 1/(lambda t) over shuffled "
        "rows. It nears the optimum only once lambda x rows x epochs is in the tens or more, and "
        "takes shorter steps in features that are much wider than standardised ones. It "
        "warns if a duality bound leaves it in doubt. The weights are the mean of the second half "
        "of the path, and the bias is the best one for them. Writes .pred.",
    .example = "kp synth blobs | kp pegasos --lambda 0.005 --epochs 60 | kp score"};

int main(int argc, char **argv) {
    return learner_main(&TOOL, &PEGASOS_STAGE, argc, argv);
}
