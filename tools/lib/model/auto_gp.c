// The Gaussian process that learns its kernel from the table, and has nothing to tune.
#include "model/gp.h"

#include "base/memory.h"
#include "gp/auto/ensemble.h"

// With fewer times, holding out the last leaves one, which shows nothing of what changes with time.
enum { FEWEST_TIMES = 3 };

typedef struct {
    Ensemble ensemble;
    GpOutputs outputs;
} AutoGp;

static Task task(const void *settings) {
    return (Task){.kind = ((const GpSettings *)settings)->classify ? TASK_CLASSES : TASK_VALUES,
                  .takes_many_classes = true};
}

static Status resolve(void *settings, const Data *train, size_t seed) {
    (void)train;
    ((GpSettings *)settings)->seed = seed;
    return SUCCESS;
}

static Status fit(const void *given, const Data *data, void *state) {
    const GpSettings *settings = given;
    AutoGp *gp = state;
    *gp = (AutoGp){.outputs = {.mean_only = settings->mean_only, .latent = settings->latent}};
    Data rows = *data;
    if (rows.time && count_codes(rows.time, rows.n) < FEWEST_TIMES)
        rows.time = NULL;
    return ensemble_fit(&rows, settings->seed, !data->classes && !settings->mean_only,
                        &gp->ensemble);
}

static Prediction predict_classes(const AutoGp *gp, const double *x, size_t rows) {
    const size_t classes = gp->ensemble.train.classes;
    double *scores = ensemble_scores(&gp->ensemble, x, rows);
    for (size_t i = 0; classes == 2 && i < rows; i++)
        scores[i] = scores[2 * i + 1] - scores[2 * i];
    const Prediction prediction = classes == 2
                                      ? prediction_of_scores(scores, rows, !gp->outputs.mean_only)
                                      : prediction_by_softmax(scores, rows, classes);
    FREE(scores);
    return prediction;
}

static Prediction predict(const void *state, const double *x, size_t rows) {
    const AutoGp *gp = state;
    if (gp->ensemble.train.classes)
        return predict_classes(gp, x, rows);
    const GpNeed need = gp->outputs.mean_only ? NEED_MEANS : NEED_VARIANCES;
    const Values values = ensemble_values(&gp->ensemble, x, rows, need, gp->outputs.latent);
    return (Prediction){.pred = values.mean, .sd = values.sd};
}

static void release(void *state) {
    ensemble_free(&((AutoGp *)state)->ensemble);
}

static void report(const void *settings, const void *state, const Names *names, Report *report) {
    (void)settings;
    (void)names;
    const Ensemble *e = &((const AutoGp *)state)->ensemble;
    report_text(report, "kernel", "auto");
    report_count(report, "distinct_rows", e->train.n);
    report_count(report, "members", e->count);
    report_text(report, "posterior", e->sizes.neighbors ? "neighbors" : "exact");
    if (e->sizes.neighbors)
        report_count(report, "neighbors", e->sizes.neighbors);
}

// The warps take care of the features' outliers, units and offsets.
static bool review(const void *settings, const void *state, const Diagnostics *diagnostics) {
    (void)settings;
    const Ensemble *e = &((const AutoGp *)state)->ensemble;
    if (e->train.n < diagnostics->data->n)
        note("%zu train rows repeat the features of others, and are merged with them",
             diagnostics->data->n - e->train.n);
    if (e->outliers > 0)
        warn("the target is far from what the features predict in %zu of the train rows, and is "
             "winsorised there",
             e->outliers);
    return e->outliers > 0;
}

static void store(Archive *file, void *state, const Names *names) {
    AutoGp *gp = state;
    store_flag(file, "mean-only", &gp->outputs.mean_only);
    store_flag(file, "latent", &gp->outputs.latent);
    ensemble_store(file, &gp->ensemble, names->p, names->classes);
}

static Status restore(const void *settings, void *state) {
    AutoGp *gp = state;
    const size_t classes = gp->ensemble.train.classes;
    const Status status = choose_outputs(settings, !classes, false, &gp->outputs);
    return status.failed ? status
                         : ensemble_restore(&gp->ensemble, !classes && !gp->outputs.mean_only);
}

const ModelType AUTO_GP = {.settings_size = sizeof(GpSettings),
                           .size = sizeof(AutoGp),
                           .regresses = true,
                           .takes_weights = true,
                           .takes_categories = true,
                           .judges_outliers = true,
                           .needs_no_scaling = true,
                           .task = task,
                           .resolve = resolve,
                           .fit = fit,
                           .predict = predict,
                           .release = release,
                           .report = report,
                           .review = review,
                           .store = store,
                           .restore = restore};
