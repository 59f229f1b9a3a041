#include "stage/scoring.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "numeric/array.h"
#include "stage/prediction_columns.h"
#include "stage/roles.h"
#include "table/cells.h"

// The rows whose labels say what the task is: the train rows, as for the learner, or else all.
static size_t *deciding_rows(const Table *table, size_t *count, Census *census) {
    const Column *y = target_column(table);
    size_t *rows = rows_in_set(table, SET_TRAIN, count);
    *census = column_census(y, rows, *count);
    if (census->distinct > 1 || census->texts > 0)
        return rows;
    free(rows);
    *census = column_census(y, NULL, table->rows);
    return rows_in_set(table, SET_ALL, count);
}

// This settles most regressions within a few rows.
static bool has_three_train_values(const Table *table) {
    const Column *y = target_column(table), *set = table_find(table, ".set");
    size_t rows[FEW_LEVELS], count = 0;
    for (size_t i = 0; i < table->rows && count < LENGTH(rows); i++)
        if (set_of_row(table, set, i) == SET_TRAIN)
            rows[count++] = i;
    const Census census = column_census(y, rows, count);
    return census.distinct > 2 && census.texts == 0;
}

// One number alone is a class if it is whole.
static bool has_classes(const Table *table, size_t scored_row) {
    if (!table_find(table, ".prob") && has_three_train_values(table))
        return false;
    const Column *y = target_column(table);
    Census census;
    free(deciding_rows(table, &(size_t){0}, &census));
    double value = 0;
    if (census.distinct == 1 && number_parse(cell(y, scored_row), &value) && value == floor(value))
        return true;
    return target_has_classes(census) || table_find(table, ".prob");
}

static void check_against_train_labels(const Table *table) {
    const Column *y = target_column(table);
    size_t count = 0, *rows = deciding_rows(table, &count, &(Census){0});
    Levels fitted = column_levels(y, rows, count);
    if (fitted.count == 2)
        for (size_t i = 0; i < table->rows; i++)
            if (!is_missing(cell(y, i)) && !labels_match(cell(y, i), fitted.names[0]) &&
                !labels_match(cell(y, i), fitted.names[1]))
                fail_at_cell_with(
                    MEND_OR_REGRESS, table, y, i,
                    text_format("is neither of the train rows' two labels, '%.40s' and '%.40s'",
                                fitted.names[0], fitted.names[1]));
    levels_free(&fitted);
    free(rows);
}

static _Noreturn void fail_for_labels(const Table *table, const Levels *all) {
    check_against_train_labels(table);
    fail("column '.y' has %zu labels ('%.40s', '%.40s', '%.40s'%s), but a score tells only two "
         "classes apart",
         all->count, all->names[0], all->names[1], all->names[2], all->count > 3 ? ", ..." : "");
}

// A lone label cannot say which class it is. By custom 1 is positive and 0 and −1 are not, but
// labels such as 1 and 2 break that, and then most of a sound model's scores seem wrong.
static double lone_sign(const char *label, const double *f, size_t count, const Recoder *recoder) {
    if (recoder_label(recoder))
        return text_equals(label, "1") ? 1 : -1;
    double value = 0;
    if (!number_parse(label, &value) || (value != 0 && fabs(value) != 1))
        return NAN;
    size_t right = 0;
    for (size_t k = 0; k < count; k++)
        right += (f[k] >= 0) == (value > 0);
    if (2 * right < count)
        return NAN;
    warn_with(NAME_THE_POSITIVE, "the only label is '%s', which is taken as %s", label,
              value > 0 ? "positive" : "negative");
    return value > 0 ? 1 : -1;
}

// ±1 for the listed rows, or NaN if there is only one label and it does not say which it is.
static double *signs_of(const Table *table, const size_t *rows, size_t count, const double *f,
                        const Recoder *recoder) {
    Levels levels = column_levels(target_column(table), NULL, table->rows);
    levels_check_labels(&levels);
    if (levels.count > 2)
        fail_for_labels(table, &levels);
    double *signs =
        filled(count, levels.count == 1 ? lone_sign(levels.names[0], f, count, recoder) : 0);
    if (levels.count == 2)
        for (size_t k = 0; k < count; k++)
            signs[k] = target_sign(levels.code[rows[k]]);
    levels_free(&levels);
    return signs;
}

// A regression on a target of two numbers predicts those numbers, and not −1 and +1.
static void warn_if_regression(const Table *table, const size_t *rows, const Scored *s) {
    const Column *y = target_column(table);
    if (column_census(y, rows, s->n).texts > 0)
        return;
    double *values = column_numbers(table, y, rows, s->n, "");
    const double as_values = metric_rmse(&(Scored){.n = s->n, .y = values, .pred = s->pred});
    const double sd = moments(values, s->n, 1).sd, sign_sd = moments(s->y, s->n, 1).sd;
    if (as_values < sd && as_values / sd < metric_rmse(s) / sign_sd)
        warn_with(NAME_THE_TASK,
                  "the target has two values and is scored as classes, but .pred looks like a "
                  "regression on those values");
    free(values);
}

// Three standard errors below a half is no bad luck.
static void warn_if_reversed(const Scored *s, const Recoder *recoder) {
    const double luck = 3 * auc_standard_error(s);
    if (luck > 0 && metric_auc(s) < 0.5 - (recoder_has_reversed(recoder) ? 0 : luck))
        warn_with(NAME_THE_SAME_POSITIVE,
                  "the scores rank backwards, as if they were for the other label");
}

static void take_labels(Scoring *scoring, const Table *table, const Column *class,
                        const size_t *rows) {
    Scored *s = &scoring->scored;
    const Column *y = target_column(table);
    const char **texts = NEW(const char *, 2 * s->n);
    for (size_t k = 0; k < s->n; k++) {
        texts[k] = cell(y, rows[k]);
        texts[s->n + k] = cell(class, rows[k]);
        if (is_missing(texts[s->n + k]))
            fail_at_cell(table, class, rows[k], "is a missing value; a scored row needs a class");
    }
    scoring->labels = levels_of(texts, 2 * s->n);
    levels_check_labels(&scoring->labels);
    s->classes = scoring->labels.count;
    s->is_labeled = true;
    s->y = NEW(double, s->n);
    s->pred = NEW(double, s->n);
    for (size_t k = 0; k < s->n; k++) {
        s->y[k] = (double)scoring->labels.code[k];
        s->pred[k] = (double)scoring->labels.code[s->n + k];
    }
    free(texts);
    const ClassProbabilities found = read_class_probabilities(
        table, NULL, "prob=", scoring->labels.names, s->classes, rows, s->n);
    s->class_prob = found.prob;
    s->width = found.width;
}

Scoring scoring_of(const Table *table, const size_t *rows, size_t count, int task, size_t bins,
                   const Recoder *recoder) {
    Scoring scoring = {.scored = {.n = count, .bins = bins}};
    Scored *s = &scoring.scored;
    const Column *y = target_column(table), *class = table_find(table, ".class");
    if (class && task != TASK_REGRESS) {
        if (recoder_label(recoder))
            fail_with(NAME_THE_POSITIVE_EARLIER,
                      "a positive label leaves two classes, but column '.class' has more");
        take_labels(&scoring, table, class, rows);
        return scoring;
    }
    const Column *pred = pred_column(table);
    const Column *sd = table_find(table, ".sd"), *prob = table_find(table, ".prob");
    s->pred = column_numbers(table, pred, rows, count, "a scored row needs a prediction");
    if (task == TASK_REGRESS || (task == TASK_BY_TARGET && !has_classes(table, rows[0]))) {
        s->y = column_numbers(table, y, rows, count, "regression needs numbers");
        s->sd = sd ? read_sds(table, sd, rows, count) : NULL;
    } else {
        s->classes = 2;
        s->y = signs_of(table, rows, count, s->pred, recoder);
        s->prob = prob ? read_probabilities(table, prob, rows, count) : NULL;
        if (task == TASK_BY_TARGET && !s->prob)
            warn_if_regression(table, rows, s);
        warn_if_reversed(s, recoder);
    }
    return scoring;
}

void scoring_free(Scoring *scoring) {
    scored_free(&scoring->scored);
    levels_free(&scoring->labels);
}
