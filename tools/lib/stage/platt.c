#include "stage/platt.h"

#include "base/memory.h"
#include "model/platt.h"
#include "stage/roles.h"
#include "table/cells.h"

static Column *scores_column(const Table *table) {
    if (table_find(table, ".class"))
        fail("the table has a column '.class', so more than two classes, and one sigmoid takes "
             "only two");
    return pred_column(table);
}

static double *signs_of(const Table *table, const size_t *rows, size_t count) {
    Levels levels = column_levels(target_column(table), rows, count);
    levels_check_labels(&levels);
    if (levels.count < 2)
        fail("column '.y' has only one class in the rows to fit; two are needed");
    if (levels.count > 2)
        fail("column '.y' has %zu labels in the rows to fit, such as '%.40s', and platt takes only "
             "two",
             levels.count, levels.names[2]);
    double *signs = NEW(double, count);
    for (size_t k = 0; k < count; k++)
        signs[k] = target_sign(levels.code[k]);
    levels_free(&levels);
    return signs;
}

// The rows that have a target and a score in `cv`, if it is given, or else those that suit .pred.
static size_t *rows_to_fit(const Table *table, const Column *cv, bool is_in_sample, size_t *count) {
    size_t *rows = rows_in_set(table, cv || is_in_sample ? SET_TRAIN : SET_CALIB, count);
    if (*count == 0 && !cv && !is_in_sample)
        fail_with(HOLD_SCORES_OUT,
                  "no held-out scores, and in-sample ones give over-confident probabilities");
    *count = keep_labeled(table, rows, *count, "fitted");
    if (cv)
        *count = keep_present(cv, rows, *count); // a row of weight zero has none
    if (*count == 0)
        fail("column '.cv' has no score on any train row");
    return rows;
}

static Status apply(const Stage *stage, Table *table, void *tally) {
    (void)tally;
    double *f =
        column_numbers(table, scores_column(table), NULL, table->rows, "every row needs a score");
    for (size_t i = 0; i < table->rows; i++)
        f[i] = platt_probability(stage->state, f[i]);
    table_adopt_numbers(table, ".prob", f);
    return SUCCESS;
}

static Status fit(Stage *stage, const void *settings, Table *table, Report *report) {
    const bool is_in_sample = ((const PlattSettings *)settings)->is_in_sample;
    const Column *pred = scores_column(table), *cv = is_in_sample ? NULL : table_find(table, ".cv");
    size_t n = 0, *rows = rows_to_fit(table, cv, is_in_sample, &n);
    double *f = column_numbers(table, cv ? cv : pred, rows, n, "a fitted row needs a score");
    double *y = signs_of(table, rows, n);
    Platt *platt = stage->state;
    const Status status = platt_fit(f, y, n, platt);
    free(rows);
    free(f);
    free(y);
    if (status.failed)
        return status;
    if (platt->a > 0)
        warn("the score ranks backwards: higher scores go with the negative class");
    report_count(report, "rows", n);
    report_number(report, "A", platt->a);
    report_number(report, "B", platt->b - platt->a * platt->center);
    return apply(stage, table, NULL);
}

static void store(Archive *file, Stage *stage) {
    Platt *platt = stage->state;
    store_number(file, "center", &platt->center);
    store_number(file, "a", &platt->a);
    store_number(file, "b", &platt->b);
}

static const StageMethods METHODS = {
    .size = sizeof(Platt), .fit = fit, .apply = apply, .store = store};

const StageType PLATT = {"platt", &METHODS, NULL};
