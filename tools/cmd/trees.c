#include "cli/learner.h"
#include "stage/learners/learners.h"

static const Tool TOOL = {
    .name = "trees",
    .summary = "gradient boosting and random forests",
    .description = "The baselines to hold kernel methods against. Writes .pred, and .prob for two "
                   "classes. With more, .class is the likeliest and .pred its probability. Under "
                   "the Poisson and Tweedie losses, .pred is the expected count or amount. XGBoost "
                   "grows the trees, except "
                   "under --early-stop.",
    .example = "kp synth friedman | kp split | kp trees --depth 2,4 --trees 100,300 | kp score"};

int main(int argc, char **argv) {
    return learner_main(&TOOL, &TREES_STAGE, argc, argv);
}
