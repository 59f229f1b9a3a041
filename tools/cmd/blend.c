#include "stage/blend.h"
#include "cli/fitter.h"

static const Tool TOOL = {
    .name = "blend",
    .summary = "combine several learners' predictions",
    .description =
        "Give each learner --cv and --as NAME. Their weights, none negative, are fitted to the "
        "train rows' out-of-fold columns. Values get a weighted mean, and an .sd if a learner has "
        "one. Classes get a weighted sum of log odds, and so calibrated probabilities. Writes what "
        "a learner writes.",
    .example = "kp synth moons | kp split | kp svm --cv 5 --as svm | kp gam --cv 5 --as gam | "
               "kp blend | kp score"};

int main(int argc, char **argv) {
    return fitter_main(&TOOL, &BLEND, argc, argv);
}
