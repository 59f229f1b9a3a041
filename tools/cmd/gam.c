#include "model/gam.h"
#include "cli/learner.h"

static const char *const LOSSES[] = {
    [LOSS_SQUARED] = "squared", [LOSS_LOGISTIC] = "logistic", [LOSS_POISSON] = "poisson", NULL};
static GamSettings settings = GAM_DEFAULTS;

static const Option OPTIONS[] = {
    {"loss", "NAME",
     "the loss (default logistic if the target is text or has two values, else squared)",
     .choice = &settings.loss, .choices = LOSSES},
    {"knots", "K", "the most for one feature", .count = &settings.knots, .range = BETWEEN(2, 200),
     .takes_list = true},
    {0}};

static Tool tool = {
    .name = "gam",
    .summary = "fit an additive model of penalised splines",
    .description =
        "Gives each feature a cubic spline with knots at its quantiles, or a broken line "
        "if it has few distinct values, and chooses each one's smoothness from the train "
        "rows. A spline is level beyond the train rows' range. Writes .pred, and .prob "
        "for the logistic loss. Under the Poisson loss, .pred is the expected count.",
    .example = "kp synth friedman | kp split | kp gam | kp score",
    .options = OPTIONS};

int main(int argc, char **argv) {
    return learner_main(&tool, &GAM, &settings, NULL, argc, argv);
}
