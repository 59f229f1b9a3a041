#include "stage/means.h"

#include "base/memory.h"
#include "base/text.h"
#include "frame/prediction_columns.h"
#include "frame/prediction_names.h"
#include "frame/rows.h"
#include "frame/weights.h"
#include "stage/held_out.h"
#include "table/cells.h"

// With no .set, fewer labelled rows than this are more likely new ones than those that were fitted.
enum { FEWEST_WITHOUT_SETS = 10 };

// It has no rows if that source has no prediction beside a target.
static LogPredictions read_rows(const Table *table, const char *learner, Source source) {
    const Column *pred = prediction_column(table, learner, source == OUT_OF_FOLD ? "cv" : "pred");
    const Column *sd = prediction_column(table, learner, source == OUT_OF_FOLD ? "cv_sd" : "sd");
    if (!pred || !table_find(table, ".y"))
        return (LogPredictions){0};
    size_t n = 0, *rows = labeled_rows(table, source == ON_CALIB_ROWS ? SET_CALIB : SET_TRAIN, &n);
    n = keep_present(pred, rows, n);
    LogPredictions found = {0};
    if (n >= (table_find(table, ".set") ? 1 : FEWEST_WITHOUT_SETS)) {
        const NameList unnamed = {0};
        const Column *weights = weights_if_whole(weight_column(table, unnamed), unnamed, rows, n);
        found.weight = weigh_as_copies(weights, rows, &n);
        found.n = n;
        found.y = column_numbers(target_column(table), rows, n, "a logarithm is a number");
        found.pred = column_numbers(pred, rows, n, "a logarithm is a number");
        found.sd = sd ? read_sds(sd, rows, n) : NULL;
    }
    FREE(rows);
    return found;
}

static void allow_for_overfitting(LogPredictions *rows, const char *name) {
    if (!shows_overfitting(rows))
        return;
    if (rows->sd) {
        widen_residuals(rows);
        note_with(CROSS_VALIDATE_FIRST,
                  "the learner seems to overfit and no prediction is held out, so '%s' trusts its "
                  "sd for the size of the errors",
                  name);
    } else {
        warn_with(CROSS_VALIDATE_FIRST,
                  "the learner seems to overfit and no prediction is held out, so '%s' may be too "
                  "low",
                  name);
    }
}

// Returns false if there is nothing to make a mean from.
static bool fit_learner(const Table *table, const char *learner, double shift,
                        Retransformation *fit) {
    static const Source SOURCES[] = {OUT_OF_FOLD, ON_CALIB_ROWS, IN_SAMPLE};
    char *name = prediction_name(learner, "mean");
    LogPredictions rows = {0};
    for (size_t k = 0; k < LENGTH(SOURCES) && rows.n == 0; k++) {
        rows = read_rows(table, learner, SOURCES[k]);
        if (rows.n > 0 && SOURCES[k] == IN_SAMPLE)
            allow_for_overfitting(&rows, name);
    }
    rows.shift = shift;
    *fit = rows.n > 0 ? retransformation_fit(&rows) : (Retransformation){.is_log_normal = true};
    const bool has_mean = rows.n > 0 || prediction_column(table, learner, "sd");
    if (rows.n == 0)
        note_with(LOAD_THE_UNDOING, "too few train rows have a target, so '%s' %s", name,
                  has_mean ? "is that of a log-normal" : "is not written");
    FREE(rows.y);
    FREE(rows.pred);
    FREE(rows.sd);
    FREE(rows.weight);
    FREE(name);
    return has_mean;
}

Means means_fit(const Table *table, double shift) {
    size_t count = 0;
    char **learners = named_learners(table, &count);
    Means means = {.at = NEW(LearnerMean, count + 1)};
    for (size_t k = 0; k <= count; k++) {
        LearnerMean *mean = &means.at[means.count];
        if (prediction_column(table, learners[k], "pred") &&
            fit_learner(table, learners[k], shift, &mean->fit)) {
            mean->learner = learners[k] ? text_copy(learners[k]) : NULL;
            means.count++;
        }
    }
    texts_free(learners, count);
    return means;
}

static double number_or_nan(const Column *column, size_t row) {
    double value = 0;
    return column && cell_number(column, row, &value) ? value : NAN;
}

typedef struct {
    const char *pred, *sd, *mean;
} MeanRoles;

static void put_column(const LearnerMean *mean, double shift, MeanRoles roles, Table *table) {
    const Column *pred = prediction_column(table, mean->learner, roles.pred);
    const Column *sd = prediction_column(table, mean->learner, roles.sd);
    if (!pred || (mean->fit.is_log_normal && !sd))
        return;
    double *values = NEW(double, table->rows);
    for (size_t i = 0; i < table->rows; i++)
        values[i] =
            retransformed_mean(&mean->fit, shift, number_or_nan(pred, i), number_or_nan(sd, i));
    char *name = prediction_name(mean->learner, roles.mean);
    table_adopt_numbers(table, name, values);
    FREE(name);
}

void means_put(const Means *means, double shift, Table *table) {
    for (size_t k = 0; k < means->count; k++) {
        const LearnerMean *mean = &means->at[k];
        put_column(mean, shift, (MeanRoles){.pred = "pred", .sd = "sd", .mean = "mean"}, table);
        put_column(mean, shift, (MeanRoles){.pred = "cv", .sd = "cv_sd", .mean = "cv_mean"}, table);
    }
}

void means_store(Archive *file, Means *means) {
    bool has_means = means->count > 0;
    store_optional_flag(file, "has_means", &has_means);
    if (!has_means)
        return;
    size_t count = means->count;
    store_length(file, "means", &count);
    if (file->is_loading)
        *means = (Means){.count = count, .at = NEW(LearnerMean, count)};
    for (LearnerMean *mean = means->at; mean < means->at + count; mean++) {
        store_optional_text(file, "learner", &mean->learner);
        archive_check(file, !mean->learner || is_learner_name(mean->learner), "learner");
        retransformation_store(file, &mean->fit);
    }
}

void means_free(Means *means) {
    for (size_t k = 0; k < means->count; k++)
        FREE(means->at[k].learner);
    FREE(means->at);
}
