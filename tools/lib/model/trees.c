#include "model/trees.h"

#include "base/jobs.h"
#include "base/memory.h"

enum { LARGEST_SMALL = 10000 }; // rows, of which XGBoost keeps few threads busy

static const double SMALL_HISTOGRAMS = 1e8; // bytes

const char *const TREE_METHOD_NAMES[] = {[TREES_BOOST] = "boost", [TREES_FOREST] = "forest", NULL};

Task trees_task(const void *given) {
    const TreeSettings *settings = given;
    return task_of_loss(settings->loss, settings->power, true);
}

static Status resolve(void *state, const Data *train, size_t seed) {
    TreeSettings *settings = state;
    const bool is_forest = settings->method == TREES_FOREST;
    settings->seed = seed;
    if (settings->depth == SIZE_MAX)
        settings->depth = is_forest ? 20 : 4;
    if (isnan(settings->row_share))
        settings->row_share = is_forest ? 0.632 : 1;
    if (isnan(settings->column_share))
        settings->column_share = is_forest && train->classes ? 1 / sqrt((double)train->p) : 1;
    return SUCCESS;
}

static Status fit(const void *settings, const Data *data, void *model) {
    trees_fit(model, data, settings);
    return SUCCESS;
}

// XGBoost keeps a histogram of two sums for each node of the tree that it is growing.
static bool runs_side_by_side(const void *given, const Data *data) {
    const TreeSettings *settings = given;
    const double leaves = fmin(exp2((double)settings->depth), (double)data->n);
    return data->n <= LARGEST_SMALL &&
           leaves * bytes_for(data->p, 2 * settings->bins) <= SMALL_HISTOGRAMS;
}

typedef struct {
    TreeSettings longest;
    const Data *data;
    const Folds *folds;
    const double *rounds;
    size_t count;
    Trial *trials;
    pthread_mutex_t mutex; // over those
} Path;

static void boost_fold(void *context, size_t turn) {
    Path *path = context;
    FoldSplit split = fold_split(path->data, path->folds, first_held_out_fold(path->folds) + turn);
    Trees model;
    trees_fit(&model, &split.fitted, &path->longest);
    for (size_t k = 0; k < path->count; k++) {
        Prediction prediction =
            trees_predict(&model, split.held_out.x, split.held_out.n, (size_t)path->rounds[k]);
        mutex_lock(&path->mutex);
        prediction_place(&prediction, split.held_out_rows, split.held_out.n,
                         &path->trials[k].held_out, path->data->n);
        mutex_unlock();
        prediction_free(&prediction);
    }
    trees_free(&model);
    fold_split_free(&split);
}

// A shorter run of boosting is the start of the longest.
static bool cross_validate(const void *given, const Data *data, const Folds *folds,
                           const double *rounds, size_t count, Trial *trials) {
    Path path = {*(const TreeSettings *)given, data, folds, rounds, count, trials,
                 PTHREAD_MUTEX_INITIALIZER};
    if (!rounds || path.longest.method == TREES_FOREST)
        return false;
    path.longest.trees = (size_t)largest(rounds, count);
    run_jobs(boost_fold, &path, folds->count - first_held_out_fold(folds),
             runs_side_by_side(given, data));
    return true;
}

static Prediction predict(const void *model, const double *x, size_t rows) {
    return trees_predict(model, x, rows, 0);
}

static void release(void *model) {
    trees_free(model);
}

static void report(const void *given, const void *model, const Names *names, Report *report) {
    (void)model;
    (void)names;
    const TreeSettings *settings = given;
    report_text(report, "method", TREE_METHOD_NAMES[settings->method]);
    report_count(report, "trees", settings->trees);
    report_count(report, "depth", settings->depth);
}

// Beside a few very large weights, the other rows are too light to fill a leaf.
bool trees_review(const void *settings, const void *model, const Diagnostics *diagnostics) {
    (void)settings;
    (void)model;
    const Data *train = diagnostics->data;
    const Moments weight = moments(train->weight, train->n, 1);
    const double effective_rows = (double)train->n / (1 + square(weight.sd / weight.mean));
    if (effective_rows >= fmin((double)train->n / 4, 10))
        return false;
    warn("the weights are so uneven that the %zu train rows count as %.1f, and the trees will "
         "have few splits; cap the largest weights",
         train->n, effective_rows);
    return true;
}

static void store_coding(Archive *file, Trees *model) {
    bool is_binned = model->cuts != NULL;
    if (file->version >= 2)
        store_flag(file, "binned", &is_binned);
    if (!is_binned) {
        store_numbers(file, "center", &model->center, 1, model->p);
        return;
    }
    if (!model->cuts)
        model->cuts = NEW(Cuts, model->p);
    for (size_t d = 0; d < model->p; d++)
        cuts_store(file, &model->cuts[d]);
}

static void store_booster(Archive *file, Trees *model) {
    char *json = file->is_loading ? NULL : trees_export(model);
    store_text(file, "xgboost", &json);
    if (file->is_loading)
        trees_import(model, json);
    FREE(json);
}

// XGBoost passes over what it does not know in another version's model, and says nothing.
static void store_probe(Archive *file, Trees *model) {
    const double found = trees_probe(model);
    double saved = found;
    store_number(file, "probe", &saved);
    if (!(fabs(found - saved) <= 1e-4 * (1 + fabs(saved))))
        fail("%s was saved under another XGBoost, and %s reads it differently; fit it again",
             file->path, trees_library_version());
}

static void store(Archive *file, void *state, const Names *names) {
    Trees *model = state;
    const bool is_format_1 = file->version == 1;
    model->p = names->p;
    model->classes = names->classes;
    store_choice(file, "method", &model->method, TREE_METHOD_NAMES);
    store_optional_flag(file, "counts", &model->are_counts);
    store_coding(file, model);
    store_number(file, is_format_1 ? "target-mean" : "target-center", &model->target_center);
    store_number(file, is_format_1 ? "target-sd" : "target-scale", &model->target_scale);
    store_booster(file, model);
    if (!is_format_1)
        store_probe(file, model);
}

static bool stops_early(const void *settings) {
    return ((const TreeSettings *)settings)->stops_early;
}

static const PathSolver ALONG_ROUNDS = {.offset = offsetof(TreeSettings, trees),
                                        .cross_validate = cross_validate};

const ModelType TREES = {.settings_size = sizeof(TreeSettings),
                         .size = sizeof(Trees),
                         .regresses = true,
                         .takes_weights = true,
                         .takes_offset = true,
                         .task = trees_task,
                         .resolve = resolve,
                         .fit = fit,
                         .predict = predict,
                         .release = release,
                         .report = report,
                         .review = trees_review,
                         .store = store,
                         .path_solver = &ALONG_ROUNDS,
                         .runs_side_by_side = runs_side_by_side,
                         .variant = &STOPPED_TREES,
                         .wants_variant = stops_early};
