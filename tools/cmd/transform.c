#include "stage/transform.h"
#include "cli/fitter.h"

static const Tool TOOL = {
    .name = "transform",
    .summary = "model a skewed target on its logarithm, and map the predictions back",
    .description =
        "Rewrites .y. Put it before the learner, and again with --undo and the same --method after "
        "conformal. A prediction that is mapped back estimates the median, and an "
        "interval or a quantile keeps its coverage. For totals use .mean, which is fitted on "
        "held-out predictions if the learner had --cv, and which --save keeps.",
    .example = "kp synth friedman | kp split | kp transform --method log1p | kp gam | "
               "kp transform --method log1p --undo | kp score"};

int main(int argc, char **argv) {
    return fitter_main(&TOOL, &TRANSFORM, argc, argv);
}
