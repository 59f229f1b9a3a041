#include "stage/platt.h"
#include "cli/learner.h"

static const Tool TOOL = {
    .name = "platt",
    .summary = "turn a classifier's scores into probabilities",
    .description =
        "Writes .prob = 1/(1 + exp(A .pred + B)). A and B are fitted to held-out scores: "
        "the train rows' .cv if the learner had --cv, or else the .pred of half the calib rows, "
        "which leaves the other half to conformal. With more "
        "than two classes it rewrites .prob=LABEL, .class and .pred from any learner's, svm's too, "
        "by a temperature and then a ridge-penalised matrix scaling.",
    .example = "kp synth moons | kp split | kp svm --cv 5 | kp platt | kp score"};

int main(int argc, char **argv) {
    return learner_main(&TOOL, &PLATT, argc, argv);
}
