#include "model/trees.h"
#include "base/memory.h"
#include "base/message.h"
#include "cli/learner.h"
#include "numeric/array.h"

enum { SQUARED, LOGISTIC };

static const char *const METHODS[] = {"boost", "forest", NULL};
static const char *const LOSSES[] = {"squared", "logistic", NULL};

static int loss = -1;
static TreeSettings given = {.trees = 300,
                             .depth = UNSET,
                             .bins = 256,
                             .rate = 0.05,
                             .min_leaf = 1,
                             .row_share = NAN,
                             .column_share = NAN};

#define SHARE                                                                                      \
    { 0, 1, true, false }

static const Option OPTIONS[] = {
    {"method", "NAME", "gradient boosting, or a random forest", .choice = &given.method,
     .choices = METHODS},
    {"loss", "NAME",
     "regress or classify (default logistic if the target is text or has two values)",
     .choice = &loss, .choices = LOSSES},
    {"depth", "D", "of a tree (default 4 boost, 20 forest)", .count = &given.depth,
     .range = BETWEEN(1, 30), .takes_list = true},
    {"trees", "N", "how many", .count = &given.trees, .range = BETWEEN(1, 1e6), .takes_list = true},
    {"rate", "R", "the share of each boosted tree that is added", .number = &given.rate,
     .range = SHARE, .takes_list = true},
    {"min-leaf", "W",
     "the least weight in a leaf, not a count: an average row weighs 1, or about p(1 - p) in a "
     "boosted classifier",
     .number = &given.min_leaf, .range = BETWEEN(0, 1e9), .takes_list = true},
    {"row-share", "F", "of the rows for each tree (default 1 boost, 0.632 forest)",
     .number = &given.row_share, .range = SHARE, .takes_list = true},
    {"column-share", "F",
     "of the features for each boosted tree or forest split (default 1, or the "
     "square root of their number in a classifying forest)",
     .number = &given.column_share, .range = SHARE, .takes_list = true},
    {"bins", "N", "the most bins of a feature", .count = &given.bins, .range = BETWEEN(2, 65536),
     .takes_list = true},
    {0}};

static Tool tool = {
    .name = "trees",
    .summary = "gradient boosting and random forests, through XGBoost",
    .description = "The baselines to hold kernel methods against. Writes .pred, and .prob for two "
                   "classes. With more, .class is the likeliest and .pred its probability.",
    .example = "kp synth friedman | kp split | kp trees --depth 2,4 --trees 100,300 | kp score",
    .groups = {OPTIONS}};

static Trees model;

static Task task(void) {
    if (given.method == TREES_FOREST && option_given("rate"))
        fail_usage("--rate is for --method boost");
    return (Task){loss < 0          ? AIM_EITHER
                  : loss == SQUARED ? AIM_VALUES
                                    : AIM_CLASSES,
                  .takes_many_classes = true};
}

static TreeSettings settings_for(const Data *data) {
    const bool is_forest = given.method == TREES_FOREST;
    TreeSettings settings = given;
    settings.seed = learner_seed;
    if (settings.depth == UNSET)
        settings.depth = is_forest ? 20 : 4;
    if (isnan(settings.row_share))
        settings.row_share = is_forest ? 0.632 : 1;
    if (isnan(settings.column_share))
        settings.column_share = is_forest && data->classes ? 1 / sqrt((double)data->p) : 1;
    return settings;
}

// Beside a few far weights, the other rows are too light to fill a leaf.
static void warn_of_far_weights(const Data *train) {
    const Moments weight = moments(train->weight, train->n, 1);
    const double effective_rows = (double)train->n / (1 + square(weight.sd / weight.mean));
    if (effective_rows < fmin((double)train->n / 4, 10))
        warn("the weights are so uneven that the %zu train rows count as %.1f, and the trees will "
             "have few splits; cap the largest weights",
             train->n, effective_rows);
}

static void fit(const Data *data) {
    const TreeSettings settings = settings_for(data);
    trees_fit(&model, data, &settings);
}

// A shorter run of boosting is the start of the longest.
static bool sweep(const Data *data, const Folds *folds, const double *rounds, size_t count,
                  double *out) {
    if (!rounds || given.method == TREES_FOREST)
        return false;
    TreeSettings settings = settings_for(data);
    settings.trees = (size_t)rounds[argmax(rounds, count)];
    for (size_t fold = 0; fold < folds->count; fold++) {
        FoldSplit split = fold_split(data, folds, fold);
        trees_fit(&model, &split.fitted, &settings);
        for (size_t k = 0; k < count; k++)
            fold_record(
                &split,
                trees_predict(&model, split.held_out.x, split.held_out.n, (size_t)rounds[k]),
                out + k * data->n);
        trees_free(&model);
        fold_split_free(&split);
    }
    return true;
}

static Prediction predict(const double *x, size_t rows) {
    return trees_predict(&model, x, rows, 0);
}

static void report(Report *report, const Schema *schema) {
    report_text(report, "method", METHODS[given.method]);
    report_count(report, "trees", given.trees);
    report_count(report, "depth", settings_for(&(Data){.p = schema->p}).depth);
}

static void store_cuts(Archive *file, Cuts *cuts) {
    store_count(file, "cut-count", &cuts->count);
    store_numbers(file, "cuts", &cuts->at, 1, cuts->count);
    for (size_t k = 1; k < cuts->count; k++)
        archive_check(file, cuts->at[k - 1] < cuts->at[k], "cuts");
}

static void store_coding(Archive *file) {
    bool is_binned = model.cuts != NULL;
    if (file->version >= 2)
        store_flag(file, "binned", &is_binned);
    if (!is_binned) {
        store_numbers(file, "center", &model.center, 1, model.p);
        return;
    }
    if (file->is_loading)
        model.cuts = NEW(Cuts, model.p);
    for (size_t d = 0; d < model.p; d++)
        store_cuts(file, &model.cuts[d]);
}

static void store_booster(Archive *file) {
    char *json = file->is_loading ? NULL : trees_export(&model);
    store_text(file, "xgboost", &json);
    if (file->is_loading)
        trees_import(&model, json);
    free(json);
}

// XGBoost passes over what it does not know in another version's model, and says nothing.
static void store_probe(Archive *file) {
    const double found = trees_probe(&model);
    double saved = found;
    store_number(file, "probe", &saved);
    if (!(fabs(found - saved) <= 1e-4 * (1 + fabs(saved))))
        fail("%s was saved under another XGBoost, and %s reads it differently; fit it again",
             file->path, trees_library_version());
}

static void store(Archive *file, const Schema *schema) {
    const bool is_format_1 = file->version == 1;
    model.p = schema->p;
    model.classes = schema->classes;
    store_choice(file, "method", &model.method, METHODS);
    store_coding(file);
    store_number(file, is_format_1 ? "target-mean" : "target-center", &model.target_center);
    store_number(file, is_format_1 ? "target-sd" : "target-scale", &model.target_scale);
    store_booster(file);
    if (!is_format_1)
        store_probe(file);
}

static void release(void) {
    trees_free(&model);
}

int main(int argc, char **argv) {
    static const Learner LEARNER = {.task = task,
                                    .regresses = true,
                                    .takes_weights = true,
                                    .prepare = warn_of_far_weights,
                                    .fit = fit,
                                    .predict = predict,
                                    .report = report,
                                    .store = store,
                                    .release = release,
                                    .swept = "trees",
                                    .sweep = sweep};
    return learner_main(&tool, &LEARNER, argc, argv);
}
