#include "stage/conformal/conformal.h"
#include "cli/learner.h"

static const Tool TOOL = {
    .name = "conformal",
    .summary = "add an interval, quantiles, or a set of classes, with a guaranteed coverage",
    .description =
        "Writes .low and .high for a value, scaled by .sd if there is one or else, for counts, by "
        ".pred, and skewed if there is a .median. For classes it writes .in=LABEL, 0 or 1, and no "
        "set is empty. Of n held-out scores it takes the ceil((n + 1) x level)-th smallest: those "
        "of the calib rows, or else of the train rows' .cv. The guarantee is marginal: it holds on "
        "average over new rows that are like those, and within a group only with --by. From .cv it "
        "is approximate. So it is with .fit_weight, .by_group or .by_time, for which it allows by "
        "taking a higher quantile. A value's quantiles never cross, and follow the skew of the "
        "errors.",
    .example =
        "kp synth friedman | kp split --calib 0.2 | kp gp | kp conformal --level 0.9 | kp score"};

int main(int argc, char **argv) {
    return learner_main(&TOOL, &CONFORMAL, argc, argv);
}
