#include "model/pegasos.h"
#include "cli/learner.h"

static PegasosSettings settings = PEGASOS_DEFAULTS;

static const Option OPTIONS[] = {
    {"lambda", "L", "the weight of the penalty", .number = &settings.lambda, .range = POSITIVE,
     .takes_list = true},
    {"epochs", "N", "passes over the train rows", .count = &settings.epochs,
     .range = BETWEEN(1, 1e6), .takes_list = true},
    {0}};

static Tool tool = {
    .name = "pegasos",
    .summary = "fit a linear SVM by stochastic sub-gradient steps",
    .description =
        "Lowers the objective of `linear --loss hinge` by steps of size 1/(lambda t) over shuffled "
        "rows. It nears the optimum only once lambda x rows x epochs is in the tens or more, and "
        "takes shorter steps in features that are much wider than standardised ones. It "
        "warns if a duality bound leaves it in doubt. The weights are the mean of the second half "
        "of the path, and the bias is the best one for them. Writes .pred.",
    .example = "kp synth blobs | kp pegasos --lambda 0.005 --epochs 60 | kp score",
    .options = OPTIONS};

int main(int argc, char **argv) {
    return learner_main(&tool, &PEGASOS, &settings, NULL, argc, argv);
}
