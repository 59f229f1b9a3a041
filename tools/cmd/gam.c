#include "cli/learner.h"
#include "stage/learners/learners.h"

static const Tool TOOL = {
    .name = "gam",
    .summary = "fit an additive model of penalised splines",
    .description =
        "Gives each feature a cubic spline with knots at its quantiles, or a broken line "
        "if it has few distinct values, and chooses each one's smoothness from the train "
        "rows. A spline is level beyond the train rows' range. Writes .pred, and .prob "
        "for the logistic loss. Under the Poisson and Tweedie losses, .pred is the expected count "
        "or amount.",
    .example = "kp synth friedman | kp split | kp gam | kp score"};

int main(int argc, char **argv) {
    return learner_main(&TOOL, &GAM_STAGE, argc, argv);
}
