#include "stage/decide.h"
#include "cli/fitter.h"

static const Tool TOOL = {
    .name = "decide",
    .summary = "turn the probability of one of two classes into a label",
    .description =
        "Writes .class from .prob. A miss is a positive row that is called negative, so check "
        "which label is positive: the greater, unless --positive named one before the learner. "
        "The threshold for a cost ratio is the cheapest only if .prob is calibrated.",
    .example = "kp synth blobs | kp split | kp linear | kp decide --cost-ratio 5 | "
               "kp score --curve confusion"};

int main(int argc, char **argv) {
    return fitter_main(&TOOL, &DECIDE, argc, argv);
}
