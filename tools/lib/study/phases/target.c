#include "study/phases/target.h"

#include "base/memory.h"
#include "frame/rows.h"
#include "frame/schema.h"
#include "numeric/array.h"
#include "study/run/pool.h"
#include "table/cells.h"
#include "table/levels.h"

#include <gsl/gsl_statistics_double.h>

const char *const SCALE_NAMES[] = {"auto", "none", "log", "log1p", NULL};
const char *const FIT_LOSS_NAMES[] = {"auto", "squared", "poisson", "tweedie", NULL};

enum { MOST_CLASS_CODES = 10, FEWEST_ROWS_PER_CODE = 5 };
static const double STRONG_SKEW = 1;
// A Poisson count with a mean of 3.5 has this share of zeros, and about this skew. Further from 0,
// the squared error does as well.
static const double MANY_ZEROS = 0.03, SKEW_OF_COUNTS = 0.5;
// Counts go on from 0 to 1 and 2. Amounts in whole units leap from 0 to more than this.
static const double MOST_FOR_LOW_COUNT = 5;

static bool are_integers(const Levels *levels) {
    for (size_t k = 0; k < levels->count; k++)
        if (!is_number(levels->names[k]) || fmod(strtod(levels->names[k], NULL), 1) != 0)
            return false;
    return true;
}

// The histogram of counts or grades falls from its mode, to within three Poisson standard errors,
// and ends well below it. That of class codes need not.
static bool has_falling_tail(const double *counts, size_t count) {
    const size_t mode = argmax(counts, count);
    for (size_t k = mode + 1; k + 1 < count; k++)
        if (counts[k] > counts[k - 1] + 3 * sqrt(counts[k] + counts[k - 1]))
            return false;
    return count > 2 && counts[count - 1] < counts[mode] / (count > 3 ? 2 : 8);
}

static TaskReason infer_task(const Table *source, const Levels *levels) {
    const ValueCounts cells = count_values(target_column(source), NULL, source->rows);
    if (target_has_classes(cells))
        return AS_LABELS;
    if (levels->count > MOST_CLASS_CODES || cells.numbers < FEWEST_ROWS_PER_CODE * levels->count ||
        !are_integers(levels))
        return AS_QUANTITY;
    double *counts = level_counts(levels, source->rows);
    const bool are_counts =
        strtod(levels->names[0], NULL) >= 0 && has_falling_tail(counts, levels->count);
    FREE(counts);
    return are_counts ? AS_COUNTS : AS_CLASS_CODES;
}

StudyTask task_of(const Table *source, const StudySettings *settings) {
    Levels levels = column_levels(target_column(source), NULL, source->rows);
    if (levels.count < 2)
        fail("column '%.200s' has %s, so there is nothing to predict", settings->target,
             levels.count ? "only one value" : "no values");
    const bool are_values =
        settings->task == TASK_REGRESS || settings->loss != FIT_AUTO || asks_for_log_link(settings);
    const bool is_given = are_values || settings->task == TASK_CLASS || settings->positive;
    StudyTask task = {.kind = PREDICTS_VALUES,
                      .reason = is_given ? AS_GIVEN : infer_task(source, &levels),
                      .distinct = levels.count};
    if (is_given ? !are_values : task.reason == AS_LABELS || task.reason == AS_CLASS_CODES)
        task.kind =
            levels.count > 2 && !settings->positive ? PREDICTS_MANY_CLASSES : PREDICTS_TWO_CLASSES;
    levels_free(&levels);
    return task;
}

const char *task_warning(const StudyTask *task) {
    if (task->reason == AS_CLASS_CODES)
        return phrase("the target is %zu whole numbers, which are taken as classes; if they are a "
                      "count or a grade, give --task regress",
                      task->distinct);
    if (task->reason == AS_COUNTS)
        return phrase("the target is %zu whole numbers that thin out as a count's do, so it is "
                      "taken as a quantity; if they are classes, give --task class",
                      task->distinct);
    return NULL;
}

static double skew_of(const double *values, size_t n) {
    const Moments m = moments(values, n, 1);
    return gsl_stats_skew_m_sd(values, 1, n, m.mean, m.sd);
}

TargetSummary summarize_target(const Table *split) {
    size_t n = 0, *rows = labeled_rows(split, SET_TRAIN, &n);
    double *y = column_numbers(target_column(split), rows, n, "regression needs numbers");
    double *sorted = sorted_copy(y, n);
    size_t zeros = 0, positives = 0, whole = 0;
    for (size_t i = 0; i < n; i++) {
        zeros += y[i] == 0;
        positives += y[i] > 0;
        whole += y[i] == floor(y[i]);
        y[i] = log(y[i]);
    }
    const TargetSummary summary = {
        .min = sorted[0],
        .median = quantile(sorted, n, 0.5),
        .mean = moments(sorted, n, 1).mean,
        .max = sorted[n - 1],
        .skew = skew_of(sorted, n),
        .log_skew = sorted[0] > 0 ? skew_of(y, n) : NAN,
        .zeros = (double)zeros / (double)n,
        .low_positive = positives ? quantile(sorted + n - positives, positives, 0.1) : 0,
        .are_whole = whole == n};
    FREE(sorted);
    FREE(y);
    FREE(rows);
    return summary;
}

int choose_scale(const Table *split, int kind, int wanted) {
    if (kind != PREDICTS_VALUES || wanted == SCALE_NONE)
        return SCALE_NONE;
    const TargetSummary y = summarize_target(split);
    if (wanted != SCALE_AUTO)
        return y.min > (wanted == SCALE_LOG ? 0 : -1) ? wanted : SCALE_NONE;
    return y.skew > STRONG_SKEW && fabs(y.log_skew) < y.skew ? SCALE_LOG : SCALE_NONE;
}

int choose_loss(const Table *split, const StudySettings *settings) {
    const TargetSummary y = summarize_target(split);
    const bool has_many_zeros = y.zeros >= MANY_ZEROS;
    const bool are_counts =
        y.are_whole && (!has_many_zeros || y.low_positive <= MOST_FOR_LOW_COUNT);
    const bool is_skewed = y.skew > (are_counts ? SKEW_OF_COUNTS : STRONG_SKEW);
    if (asks_for_log_link(settings) || (y.min == 0 && has_many_zeros && is_skewed))
        return are_counts ? FIT_POISSON : FIT_TWEEDIE;
    return FIT_SQUARED;
}

bool has_negative_target(const Table *table) {
    size_t n = 0, *rows = labeled_rows(table, SET_ALL, &n);
    double *y = column_numbers(target_column(table), rows, n, "regression needs numbers");
    const bool has_negative = smallest(y, n) < 0;
    FREE(y);
    FREE(rows);
    return has_negative;
}
