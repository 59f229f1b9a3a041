// Boosting that stops early: a bag of trees (model/bagged_trees.h) as a learner of its own.
#include "model/trees.h"

#include "base/memory.h"
#include "model/bagged_trees.h"

typedef struct {
    BaggedTrees bag;
    bool are_counts;
} StoppedTrees;

static size_t count_or(size_t given, size_t otherwise) {
    return given == SIZE_MAX ? otherwise : given;
}

static double number_or(double given, double otherwise) {
    return isnan(given) ? otherwise : given;
}

static Status resolve(void *state, const Data *train, size_t seed) {
    TreeSettings *given = state, settings = bagged_trees_settings(train, seed);
    settings.loss = given->loss;
    settings.power = given->power;
    settings.bins = given->bins;
    settings.trees = count_or(given->trees, settings.trees);
    settings.depth = count_or(given->depth, settings.depth);
    settings.rate = number_or(given->rate, settings.rate);
    settings.min_leaf = number_or(given->min_leaf, settings.min_leaf);
    settings.row_share = number_or(given->row_share, settings.row_share);
    settings.column_share = number_or(given->column_share, settings.column_share);
    *given = settings;
    return SUCCESS;
}

// Overwrites the scores.
static Prediction prediction_of(const StoppedTrees *model, double *scores, size_t rows) {
    const size_t classes = model->bag.columns.classes;
    if (classes > 2)
        return prediction_by_softmax(scores, rows, classes);
    return model->are_counts ? prediction_of_log_means(scores, rows)
                             : prediction_of_scores(scores, rows, classes == 2);
}

static void fit_on_folds(const TreeSettings *settings, const Data *data, const Folds *folds,
                         Trial *trial) {
    trial->full_fit = model_new(&STOPPED_TREES);
    StoppedTrees *model = trial->full_fit.state;
    model->are_counts = data->are_counts;
    double *scores = bagged_trees_fit(&model->bag, data, folds, settings);
    for (size_t fold = first_held_out_fold(folds); fold < folds->count; fold++) {
        size_t count = 0, *rows = fold_rows(folds, data->n, fold, true, &count);
        double *own = gather(scores, score_count(data->classes), rows, count);
        Prediction prediction = prediction_of(model, own, count);
        prediction_place(&prediction, rows, count, &trial->held_out, data->n);
        prediction_free(&prediction);
        FREE(own);
        FREE(rows);
    }
    FREE(scores);
}

static bool cross_validate(const void *given, const Data *data, const Folds *folds,
                           const double *most_trees, size_t count, Trial *trials) {
    TreeSettings settings = *(const TreeSettings *)given;
    const Stretch whole = progress_stretch();
    for (size_t k = 0; k < count; k++) {
        progress_part(whole, k, count);
        if (most_trees)
            settings.trees = (size_t)most_trees[k];
        fit_on_folds(&settings, data, folds, &trials[k]);
    }
    return true;
}

static Prediction predict(const void *state, const double *x, size_t rows) {
    const StoppedTrees *model = state;
    double *scores = bagged_trees_scores(&model->bag, x, rows);
    const Prediction prediction = prediction_of(model, scores, rows);
    FREE(scores);
    return prediction;
}

static void release(void *state) {
    bagged_trees_free(&((StoppedTrees *)state)->bag);
}

static void report(const void *given, const void *state, const Names *names, Report *report) {
    (void)names;
    const TreeSettings *settings = given;
    const BaggedTrees *bag = &((const StoppedTrees *)state)->bag;
    report_text(report, "method", TREE_METHOD_NAMES[settings->method]);
    report_count(report, "trees", settings->trees);
    report_count(report, "depth", settings->depth);
    report_number(report, "rate", settings->rate);
    report_count(report, "models", bag->models);
    report_count(report, "rounds", bag->rounds);
}

static void store(Archive *file, void *state, const Names *names) {
    StoppedTrees *model = state;
    store_optional_flag(file, "counts", &model->are_counts);
    bagged_trees_store(file, &model->bag, names->p, names->classes);
}

static const PathSolver ON_FOLDS = {.offset = offsetof(TreeSettings, trees),
                                    .cross_validate = cross_validate};

const ModelType STOPPED_TREES = {.settings_size = sizeof(TreeSettings),
                                 .size = sizeof(StoppedTrees),
                                 .regresses = true,
                                 .takes_weights = true,
                                 .takes_offset = true,
                                 .takes_categories = true,
                                 .needs_no_scaling = true,
                                 .needs_folds = true,
                                 .task = trees_task,
                                 .resolve = resolve,
                                 .predict = predict,
                                 .release = release,
                                 .report = report,
                                 .review = trees_review,
                                 .store = store,
                                 .path_solver = &ON_FOLDS};
