#include "model/trees.h"
#include "stage/common_options.h"
#include "stage/learner.h"
#include "stage/learners/learners.h"

static const char *const LOSSES[] = {[LOSS_SQUARED] = "squared",
                                     [LOSS_LOGISTIC] = "logistic",
                                     [LOSS_POISSON] = "poisson",
                                     [LOSS_TWEEDIE] = "tweedie",
                                     NULL};

static const Option OPTIONS[] = {
    {"--method", "NAME", "gradient boosting, or a random forest",
     .into = FIELD(TreeSettings, method), .choices = TREE_METHOD_NAMES},
    {"--loss", "NAME",
     "regress, classify, or fit counts or amounts (default logistic if the target is text or has "
     "two values)",
     .into = FIELD(TreeSettings, loss), .choices = LOSSES},
    {"--early-stop", NULL,
     "boost a model for each fold until the rows that it left out gain no more, and predict their "
     "mean. Writes .cv, and takes text, gaps and dates. --trees is then a limit, and the defaults "
     "below give way to ones for the table's size",
     .into = FIELD(TreeSettings, stops_early)},
    {"--depth", "D", "of a tree (default 4 boost, 20 forest)", .into = FIELD(TreeSettings, depth),
     .range = BETWEEN(1, 30), .takes_list = true},
    {"--trees", "N", "how many", .into = FIELD(TreeSettings, trees), .range = BETWEEN(1, 1e6),
     .takes_list = true},
    {"--rate", "R", "the share of each boosted tree that is added",
     .into = FIELD(TreeSettings, rate), .range = {0, 1, true, false}, .takes_list = true},
    {"--min-leaf", "W",
     "the least weight in a leaf, not a count: an average row weighs 1, about p(1 - p) in a "
     "boosted classifier, twice its expected count, or for amounts the share that are above 0",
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

static void leave_defaults_open(const Options *given, TreeSettings *trees) {
    if (!option_given(given, "--trees"))
        trees->trees = SIZE_MAX;
    if (!option_given(given, "--rate"))
        trees->rate = NAN;
    if (!option_given(given, "--min-leaf"))
        trees->min_leaf = NAN;
}

static void check(const Options *given, void *settings) {
    TreeSettings *trees = settings;
    if (trees->method == TREES_FOREST && trees->stops_early)
        fail_usage("--early-stop is for --method boost");
    if (trees->stops_early)
        leave_defaults_open(given, trees);
    if (trees->method == TREES_FOREST && option_given(given, "--rate"))
        fail_usage("--rate is for --method boost");
    if (trees->method == TREES_FOREST && has_log_link(trees->loss))
        fail_usage("--loss %s is for --method boost", LOSS_NAMES[trees->loss]);
}

const StageType TREES_STAGE = {
    .tool = "trees",
    .methods = &LEARNER_METHODS,
    .model = &TREES,
    .defaults = &(const TreeSettings)TREES_DEFAULTS,
    .options = {{OPTIONS, 0}, {POWER_OPTIONS, offsetof(TreeSettings, power)}},
    .check = check};
