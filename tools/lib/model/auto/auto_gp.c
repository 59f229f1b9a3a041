// The Gaussian process that learns its kernel from the table, and has nothing to tune.
#include "model/gp.h"

#include "base/memory.h"
#include "base/text.h"
#include "model/auto/counts.h"
#include "model/auto/few_rows.h"
#include "numeric/array.h"

// With fewer times, holding out the last leaves one, which shows nothing of what changes with time.
enum { FEWEST_TIMES = 3 };

typedef struct {
    Stack stack;
    GpOutputs outputs;
    bool has_counts;
    CountLink link;  // for those
    bool has_median; // as a model of format 2 has not
} AutoGp;

static Task task(const void *given) {
    const GpSettings *settings = given;
    return (Task){.kind = settings->classify                           ? TASK_CLASSES
                          : settings->likelihood == LIKELIHOOD_POISSON ? TASK_COUNTS
                                                                       : TASK_VALUES,
                  .takes_many_classes = true};
}

static bool keeps_sd(const AutoGp *gp, size_t classes) {
    return !classes && !gp->has_counts && !gp->outputs.mean_only;
}

static Status resolve(void *settings, const Data *train, size_t seed) {
    (void)train;
    ((GpSettings *)settings)->seed = seed;
    return SUCCESS;
}

static void reorder(double **values, const size_t *place, size_t n) {
    double *before = *values;
    *values = gather(before, 1, place, n);
    FREE(before);
}

static Status fit_values_or_classes(Stack *stack, const Data *data, StackSettings settings,
                                    StackOutputs outputs) {
    size_t *place = NULL;
    Data set = as_weighted_set(data, &place);
    const Status status = stack_fit(stack, set.n > 0 ? &set : data, settings, outputs);
    if (set.n > 0 && outputs.held_out) {
        reorder(&outputs.held_out->mean, place, data->n);
        reorder(&outputs.held_out->sd, place, data->n);
        reorder(&outputs.held_out->median, place, data->n);
    }
    data_free(&set);
    FREE(place);
    return status;
}

// `held_out` is optional.
static Status fit_stack(const GpSettings *settings, const Data *data, AutoGp *gp,
                        Values *held_out) {
    *gp = (AutoGp){.outputs = {.mean_only = settings->mean_only, .latent = settings->latent},
                   .has_counts = data->are_counts,
                   .has_median = true};
    Data rows = *data;
    if (rows.time && count_codes(rows.time, rows.n) < FEWEST_TIMES)
        rows.time = NULL;
    const StackSettings own = {.effort = settings->effort,
                               .seed = settings->seed,
                               .has_only_kernels = settings->kernels_only};
    return gp->has_counts
               ? stack_fit_counts(&gp->stack, &gp->link, &rows, own)
               : fit_values_or_classes(&gp->stack, &rows, own,
                                       (StackOutputs){keeps_sd(gp, data->classes), held_out});
}

static Status fit(const void *settings, const Data *data, void *state) {
    return fit_stack(settings, data, state, NULL);
}

// It takes the values' arrays.
static Prediction prediction_of_values(const AutoGp *gp, Values values) {
    const bool has_median = gp->has_median && !gp->outputs.latent;
    if (!has_median)
        FREE(values.median);
    FREE(values.trend_sd);
    return (Prediction){.pred = values.mean,
                        .sd = values.sd,
                        .median = has_median ? values.median : NULL,
                        .count_scale = gp->link.variance.scale};
}

// The fit has these predictions already, as its band is calibrated on them.
static Status leave_out(const void *settings, const Data *data, Trial *trial) {
    Values held_out = {0};
    trial->full_fit = model_new(&AUTO_GP);
    const Status status = fit_stack(settings, data, trial->full_fit.state, &held_out);
    trial->held_out = prediction_of_values(trial->full_fit.state, held_out);
    return status;
}

static Prediction predict_classes(const AutoGp *gp, const double *x, size_t rows) {
    const size_t classes = gp->stack.train.classes;
    double *scores = stack_predict_scores(&gp->stack, x, rows);
    const Prediction prediction = classes == 2
                                      ? prediction_of_scores(scores, rows, !gp->outputs.mean_only)
                                      : prediction_by_softmax(scores, rows, classes);
    FREE(scores);
    return prediction;
}

static Prediction predict(const void *state, const double *x, size_t rows) {
    const AutoGp *gp = state;
    if (gp->stack.train.classes)
        return predict_classes(gp, x, rows);
    const bool wants_sd = !gp->outputs.mean_only;
    return prediction_of_values(
        gp, gp->has_counts
                ? stack_predict_counts(&gp->stack, &gp->link, x, rows, wants_sd)
                : stack_predict_values(&gp->stack, x, rows, wants_sd, gp->outputs.latent));
}

static void release(void *state) {
    stack_free(&((AutoGp *)state)->stack);
}

static void report(const void *settings, const void *state, const Names *names, Report *report) {
    (void)names;
    const AutoGp *gp = state;
    const Stack *stack = &gp->stack;
    const Ensemble *kernels = &stack->kernels;
    report_text(report, "kernel", "auto");
    report_count(report, "distinct_rows", stack->train.n);
    report_count(report, "members", ensemble_members(kernels));
    report_text(report, "posterior", kernels->sizes.has_exact_means ? "exact" : "neighbors");
    if (!kernels->sizes.has_exact_means)
        report_count(report, "neighbors", kernels->sizes.vecchia.neighbors);
    report_count(report, "effort", ((const GpSettings *)settings)->effort);
    for (size_t part = 0; part < PARTS; part++) {
        char *name = text_format("weight:%s", part_name(part));
        if (stack->weights.of[part] > 0)
            report_number(report, name, stack->weights.of[part]);
        FREE(name);
    }
    if (gp->has_counts) {
        report_number(report, "dispersion", gp->link.variance.dispersion);
        report_number(report, "scale", gp->link.variance.scale);
    }
    if (keeps_sd(gp, stack->train.classes)) {
        report_text(report, "noise", stack->spread.size.models > 0 ? "uneven" : "even");
        report_text(report, "shape", stack->spread.median.models > 0 ? "skewed" : "symmetric");
    }
}

// The warps take care of the features' outliers, units and offsets.
static bool review(const void *settings, const void *state, const Diagnostics *diagnostics) {
    (void)settings;
    const Stack *stack = &((const AutoGp *)state)->stack;
    if (stack->train.n < diagnostics->data->n)
        note("%zu train rows repeat the features of others, and are merged with them",
             diagnostics->data->n - stack->train.n);
    if (stack->outliers > 0)
        warn("the target is far from what the features predict in %zu of the train rows, and is "
             "winsorised there",
             stack->outliers);
    return stack->outliers > 0;
}

static void store(Archive *file, void *state, const Names *names) {
    AutoGp *gp = state;
    store_flag(file, "mean-only", &gp->outputs.mean_only);
    store_flag(file, "latent", &gp->outputs.latent);
    store_optional_flag(file, "counts", &gp->has_counts);
    archive_check(file, !gp->has_counts || !names->classes, "counts");
    if (gp->has_counts)
        count_link_store(file, &gp->link);
    gp->has_median = file->version >= 3;
    stack_store(file, &gp->stack, names->p, names->classes);
}

static Status restore(const void *settings, void *state) {
    AutoGp *gp = state;
    const size_t classes = gp->stack.train.classes;
    const Status status =
        choose_outputs(settings, !classes && !gp->has_counts, false, &gp->outputs);
    return status.failed ? status : stack_restore(&gp->stack, keeps_sd(gp, classes));
}

const ModelType AUTO_GP = {.settings_size = sizeof(GpSettings),
                           .size = sizeof(AutoGp),
                           .regresses = true,
                           .takes_weights = true,
                           .takes_offset = true,
                           .takes_categories = true,
                           .judges_outliers = true,
                           .needs_no_scaling = true,
                           .task = task,
                           .resolve = resolve,
                           .fit = fit,
                           .predict = predict,
                           .release = release,
                           .leave_out = leave_out,
                           .report = report,
                           .review = review,
                           .store = store,
                           .restore = restore};
