#include "stage/transform.h"
#include "cli/fitter.h"

static Transform settings = {.method = TRANSFORM_LOG};

static const Option OPTIONS[] = {
    {"method", "NAME", "ln(y), or ln(1 + y) for a target that has zeros",
     .choice = &settings.method, .choices = TRANSFORM_NAMES},
    {"undo", NULL, "map .y, .pred, .cv, .low and .high back, and drop .sd",
     .flag = &settings.undoes},
    {0}};

static Tool tool = {
    .name = "transform",
    .summary = "model a skewed target on its logarithm, and map the predictions back",
    .description =
        "Rewrites .y. Put it before the learner, and again with --undo and the same --method after "
        "conformal. A prediction that is mapped back estimates the median, not the mean; an "
        "interval keeps its coverage.",
    .example = "kp synth friedman | kp split | kp transform --method log1p | kp gam | "
               "kp transform --method log1p --undo | kp score",
    .options = OPTIONS};

int main(int argc, char **argv) {
    fitter_start(&tool, argc, argv);
    return fitter_run(&tool, TRANSFORM, &settings, NULL);
}
