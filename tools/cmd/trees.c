#include "model/trees.h"
#include "cli/learner.h"

static const char *const LOSSES[] = {
    [LOSS_SQUARED] = "squared", [LOSS_LOGISTIC] = "logistic", [LOSS_POISSON] = "poisson", NULL};
static TreeSettings settings = TREES_DEFAULTS;

#define SHARE                                                                                      \
    { 0, 1, true, false }

static const Option OPTIONS[] = {
    {"method", "NAME", "gradient boosting, or a random forest", .choice = &settings.method,
     .choices = TREE_METHOD_NAMES},
    {"loss", "NAME",
     "regress, classify or fit counts (default logistic if the target is text or has two values)",
     .choice = &settings.loss, .choices = LOSSES},
    {"depth", "D", "of a tree (default 4 boost, 20 forest)", .count = &settings.depth,
     .range = BETWEEN(1, 30), .takes_list = true},
    {"trees", "N", "how many", .count = &settings.trees, .range = BETWEEN(1, 1e6),
     .takes_list = true},
    {"rate", "R", "the share of each boosted tree that is added", .number = &settings.rate,
     .range = SHARE, .takes_list = true},
    {"min-leaf", "W",
     "the least weight in a leaf, not a count: an average row weighs 1, about p(1 - p) in a "
     "boosted classifier, or twice its expected count",
     .number = &settings.min_leaf, .range = BETWEEN(0, 1e9), .takes_list = true},
    {"row-share", "F", "of the rows for each tree (default 1 boost, 0.632 forest)",
     .number = &settings.row_share, .range = SHARE, .takes_list = true},
    {"column-share", "F",
     "of the features for each boosted tree or forest split (default 1, or the "
     "square root of their number in a classifying forest)",
     .number = &settings.column_share, .range = SHARE, .takes_list = true},
    {"bins", "N", "the most bins of a feature", .count = &settings.bins, .range = BETWEEN(2, 65536),
     .takes_list = true},
    {0}};

static Tool tool = {
    .name = "trees",
    .summary = "gradient boosting and random forests, through XGBoost",
    .description = "The baselines to hold kernel methods against. Writes .pred, and .prob for two "
                   "classes. With more, .class is the likeliest and .pred its probability. Under "
                   "the Poisson loss, .pred is the expected count.",
    .example = "kp synth friedman | kp split | kp trees --depth 2,4 --trees 100,300 | kp score",
    .options = OPTIONS};

static void check(void) {
    if (settings.method == TREES_FOREST && option_given("rate"))
        fail_usage("--rate is for --method boost");
    if (settings.method == TREES_FOREST && settings.loss == LOSS_POISSON)
        fail_usage("--loss poisson is for --method boost");
}

int main(int argc, char **argv) {
    return learner_main(&tool, &TREES, &settings, check, argc, argv);
}
