#include "study/profile.h"

#include "base/memory.h"
#include "base/message.h"
#include "base/text.h"
#include "frame/predicted.h"
#include "frame/roles.h"
#include "frame/rows.h"
#include "numeric/array.h"
#include "table/cells.h"

const char *const SCALE_NAMES[] = {"auto", "none", "log", "log1p", NULL};

enum { MOST_CODES = 10, ROWS_PER_CODE = 5 };
static const double STRONG_SKEW = 1;

static bool are_whole(const Levels *levels) {
    for (size_t k = 0; k < levels->count; k++)
        if (!is_number(levels->names[k]) || fmod(strtod(levels->names[k], NULL), 1) != 0)
            return false;
    return true;
}

// Counts and grades thin out towards their greatest value, and codes for classes need not.
static bool thins_out(const double *counts, size_t count) {
    const size_t peak = argmax(counts, count);
    for (size_t k = peak + 1; k < count; k++)
        if (counts[k] > counts[k - 1] + 3 * sqrt(counts[k] + counts[k - 1]) && k + 1 < count)
            return false;
    return count > 2 && counts[count - 1] < counts[peak] / (count > 3 ? 2 : 8);
}

static Reading reading_of(const Table *source, const Levels *levels) {
    const Census census = column_census(target_column(source), NULL, source->rows);
    if (target_has_classes(census))
        return AS_LABELS;
    if (levels->count > MOST_CODES || census.numbers < ROWS_PER_CODE * levels->count ||
        !are_whole(levels))
        return AS_QUANTITY;
    double *counts = level_counts(levels, source->rows);
    const bool is_count = strtod(levels->names[0], NULL) >= 0 && thins_out(counts, levels->count);
    FREE(counts);
    return is_count ? AS_COUNTS : AS_CODES;
}

StudyTask task_of(const Table *source, const StudySettings *settings) {
    Levels levels = column_levels(target_column(source), NULL, source->rows);
    if (levels.count < 2)
        fail("column '%.200s' has %s, so there is nothing to predict", settings->target,
             levels.count ? "only one value" : "no values");
    const bool is_told = settings->task != TASK_BY_TARGET || settings->positive;
    StudyTask task = {PREDICTS_VALUES, is_told ? AS_TOLD : reading_of(source, &levels),
                      levels.count};
    if (is_told ? settings->task != TASK_REGRESS
                : task.reading == AS_LABELS || task.reading == AS_CODES)
        task.kind =
            levels.count > 2 && !settings->positive ? PREDICTS_MANY_CLASSES : PREDICTS_TWO_CLASSES;
    levels_free(&levels);
    return task;
}

static double skew_of(const double *values, size_t n) {
    const Moments m = moments(values, n, 1);
    double total = 0;
    for (size_t i = 0; i < n; i++)
        total += pow((values[i] - m.mean) / m.sd, 3);
    return total / (double)n;
}

Spread spread_of(const Table *split) {
    size_t n = 0, *rows = labeled_rows(split, SET_TRAIN, &n);
    double *y = column_numbers(split, target_column(split), rows, n, "regression needs numbers");
    double *sorted = sorted_copy(y, n);
    for (size_t i = 0; i < n; i++)
        y[i] = log(y[i]);
    const Spread spread = {
        sorted[0],     quantile(sorted, n, 0.5), moments(sorted, n, 1).mean,
        sorted[n - 1], skew_of(sorted, n),       sorted[0] > 0 ? skew_of(y, n) : NAN};
    FREE(sorted);
    FREE(y);
    FREE(rows);
    return spread;
}

int scale_of(const Table *split, int kind, int wanted) {
    if (kind != PREDICTS_VALUES || wanted == SCALE_NONE)
        return SCALE_NONE;
    const Spread spread = spread_of(split);
    if (wanted != SCALE_AUTO)
        return spread.least > (wanted == SCALE_LOG ? 0 : -1) ? wanted : SCALE_NONE;
    return spread.skew > STRONG_SKEW && fabs(spread.log_skew) < spread.skew ? SCALE_LOG
                                                                            : SCALE_NONE;
}

static const char *without_dots(const char *name) {
    return name + strspn(name, ".");
}

bool is_users_column(const Column *column) {
    char *aside = aside_name(without_dots(column->name));
    const bool is_users = column->name[0] != '.' || text_equals(aside, column->name);
    FREE(aside);
    return is_users;
}

const char *users_name(const Column *column) {
    return is_users_column(column) ? without_dots(column->name) : column->name;
}

bool is_kept_copy(const Table *table, const Column *column) {
    return column->name[0] == '.' && table_find(table, users_name(column));
}

size_t count_gaps(const Table *table, const Column *column) {
    size_t gaps = 0;
    for (size_t i = 0; i < table->rows; i++)
        gaps += is_missing(cell(column, i));
    return gaps;
}

size_t count_rows(const Table *table, int set) {
    size_t count = 0;
    FREE(labeled_rows(table, set, &count));
    return count;
}
