#include "model/trees.h"
#include "stage/learner.h"
#include "stage/learners/learners.h"

static const char *const LOSSES[] = {
    [LOSS_SQUARED] = "squared", [LOSS_LOGISTIC] = "logistic", [LOSS_POISSON] = "poisson", NULL};

static const Option OPTIONS[] = {
    {"--method", "NAME", "gradient boosting, or a random forest",
     .into = FIELD(TreeSettings, method), .choices = TREE_METHOD_NAMES},
    {"--loss", "NAME",
     "regress, classify or fit counts (default logistic if the target is text or has two values)",
     .into = FIELD(TreeSettings, loss), .choices = LOSSES},
    {"--depth", "D", "of a tree (default 4 boost, 20 forest)", .into = FIELD(TreeSettings, depth),
     .range = BETWEEN(1, 30), .takes_list = true},
    {"--trees", "N", "how many", .into = FIELD(TreeSettings, trees), .range = BETWEEN(1, 1e6),
     .takes_list = true},
    {"--rate", "R", "the share of each boosted tree that is added",
     .into = FIELD(TreeSettings, rate), .range = {0, 1, true, false}, .takes_list = true},
    {"--min-leaf", "W",
     "the least weight in a leaf, not a count: an average row weighs 1, about p(1 - p) in a "
     "boosted classifier, or twice its expected count",
     .into = FIELD(TreeSettings, min_leaf), .range = BETWEEN(0, 1e9), .takes_list = true},
    {"--row-share", "F", "of the rows for each tree (default 1 boost, 0.632 forest)",
     .into = FIELD(TreeSettings, row_share), .range = {0, 1, true, false}, .takes_list = true},
    {"--column-share", "F",
     "of the features for each boosted tree or forest split (default 1, or the "
     "square root of their number in a classifying forest)",
     .into = FIELD(TreeSettings, column_share), .range = {0, 1, true, false}, .takes_list = true},
    {"--bins", "N", "the most bins of a feature", .into = FIELD(TreeSettings, bins),
     .range = BETWEEN(2, 65536), .takes_list = true},
    {0}};

static void check(const Options *given, void *settings) {
    const TreeSettings *trees = settings;
    if (trees->method == TREES_FOREST && option_given(given, "--rate"))
        fail_usage("--rate is for --method boost");
    if (trees->method == TREES_FOREST && trees->loss == LOSS_POISSON)
        fail_usage("--loss poisson is for --method boost");
}

const StageType TREES_STAGE = {.tool = "trees",
                               .methods = &LEARNER_METHODS,
                               .model = &TREES,
                               .defaults = &(const TreeSettings)TREES_DEFAULTS,
                               .options = {{OPTIONS, 0}},
                               .check = check};
