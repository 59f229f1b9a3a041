#include "frame/predicted.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "frame/prediction_names.h"
#include "frame/roles.h"
#include "frame/rows.h"
#include "table/cells.h"

#include <math.h>

// The rows whose labels say what the task is: the train rows, as for the learner, or else all.
static size_t *deciding_rows(const Table *table, size_t *count, Census *census) {
    const Column *y = target_column(table);
    size_t *rows = rows_in_set(table, SET_TRAIN, count);
    *census = column_census(y, rows, *count);
    if (census->distinct > 1 || census->texts > 0)
        return rows;
    FREE(rows);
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

static bool has_whole_number(const Table *table, const Column *column) {
    double value = 0;
    for (size_t i = 0; i < table->rows; i++)
        if (cell_number(column, i, &value))
            return value == floor(value);
    return false;
}

// One number alone is a class if it is whole.
static bool has_classes(const Table *table) {
    if (table_find(table, ".prob") || table_find(table, POSITIVE_LABEL))
        return true;
    if (has_interval(table) || has_three_train_values(table))
        return false;
    Census census;
    FREE(deciding_rows(table, &(size_t){0}, &census));
    return target_has_classes(census) ||
           (census.distinct == 1 && has_whole_number(table, target_column(table)));
}

static bool has_score_below_zero(const Table *table, const Column *pred) {
    double value = 0;
    for (size_t i = 0; i < table->rows; i++)
        if (cell_number(pred, i, &value) && value < 0)
            return true;
    return false;
}

// A few rows of many classes may show only two, but their .pred is then a share, never below 0.
static bool has_many_classes(const Table *table) {
    if (has_role(table, NULL, "prob=") || has_role(table, NULL, "score="))
        return true;
    const Column *class = table_find(table, ".class"), *pred = table_find(table, ".pred");
    if (!class)
        return false;
    if (!pred || count_levels(table, class) > 2)
        return true;
    if (table_find(table, ".prob") || table_find(table, POSITIVE_LABEL))
        return false;
    return count_levels(table, table_find(table, ".y")) > 2 || !has_score_below_zero(table, pred);
}

int predicted_task(const Table *table, int task) {
    return task == TASK_BY_TARGET ? declared_task(table, NULL) : task;
}

int predicted_kind(const Table *table, int task) {
    task = predicted_task(table, task);
    if (task == TASK_REGRESS || task == TASK_COUNT)
        return PREDICTS_VALUES;
    if (has_many_classes(table))
        return PREDICTS_MANY_CLASSES;
    const bool has_two = task == TASK_CLASS || table_find(table, ".class") || has_classes(table);
    return has_two ? PREDICTS_TWO_CLASSES : PREDICTS_VALUES;
}

char *other_than(const char *positive) {
    return text_format("not %s", positive);
}

static const char *declared_positive(const Table *table) {
    const Column *column = table_find(table, POSITIVE_LABEL);
    for (size_t i = 0; column && i < table->rows; i++)
        if (cell_is_missing(column, i) || !labels_match(cell(column, i), cell(column, 0)))
            fail_at_cell(table, column, i, "is not the one label that all rows must name");
    return column ? cell(column, 0) : NULL;
}

// Leaves the positive label, and one for all the others.
static void merge_negatives(Classes *classes, const char *positive, size_t cells) {
    size_t wanted = 0;
    while (!labels_match(classes->names[wanted], positive))
        wanted++;
    for (size_t i = 0; i < cells; i++)
        if (classes->actual[i] != ABSENT)
            classes->actual[i] = classes->actual[i] == wanted;
    char **names = NEW(char *, 2);
    names[0] = classes->count == 2 ? text_copy(classes->names[1 - wanted]) : other_than(positive);
    names[1] = text_copy(positive);
    texts_free(classes->names, classes->count);
    classes->names = names;
    classes->count = 2;
}

// A model that was fitted on codes does not know the labels that they stand for.
static void check_positive_occurs(const Table *table, const Column *y, const char *positive) {
    Levels levels = column_levels(y, NULL, table->rows);
    if (is_code(positive) && levels.count > 0 && !is_number(levels.names[0]) &&
        find_label(positive, levels.names, levels.count) == ABSENT)
        fail_with(NAME_THE_POSITIVE_TO_PREDICT,
                  "column '.y' has labels such as '%.80s', but the scores are for '%.80s'",
                  levels.names[0], positive);
    levels_free(&levels);
}

// The label that the recoder has replaced by 0 or 1, as far as it knows it.
static const char *before_recoding(const char *code, const Recoder *recoder, const char *others) {
    if (is_missing(code))
        return code;
    if (text_equals(code, "1"))
        return recoder->positive;
    return recoder->other && !recoder->saw_more_others ? recoder->other : others;
}

static bool is_fitted_row(const Table *table, const Column *sets, size_t row) {
    const int set = set_of_row(table, sets, row);
    return set == SET_TRAIN || set == SET_CALIB;
}

// With `sets`, a row that nothing is fitted on counts as missing.
static Classes classes_among(const Table *table, const Column *sets, const Recoder *recoder) {
    const Column *y = table_find(table, ".y"), *class = table_find(table, ".class");
    const bool is_recoded = recoder && recoder->positive && !recoder->found_codes;
    const char *positive = is_recoded ? recoder->positive : declared_positive(table);
    const size_t n = table->rows, cells = class ? 2 * n : n;
    char *others = positive ? other_than(positive) : NULL;
    LevelFinder finder = level_finder_new(cells + 1);
    for (size_t i = 0; i < n; i++) {
        const char *label = is_fitted_row(table, sets, i) && y ? CELL_TEXT(y, i) : "NA";
        level_finder_add(&finder, is_recoded ? before_recoding(label, recoder, others) : label);
    }
    for (size_t i = 0; class && i < n; i++)
        level_finder_add(&finder, is_fitted_row(table, sets, i) ? CELL_TEXT(class, i) : "NA");
    level_finder_add(&finder, positive ? positive : "NA");
    if (!is_recoded && positive && y)
        check_positive_occurs(table, y, positive);
    const Levels levels = level_finder_close(&finder);
    levels_check_labels(&levels);
    Classes classes = {levels.count, levels.names, levels.code, class ? levels.code + n : NULL};
    if (positive)
        merge_negatives(&classes, positive, cells);
    FREE(others);
    return classes;
}

Classes classes_of(const Table *table, const Recoder *recoder) {
    return classes_among(table, NULL, recoder);
}

Classes fitted_classes(const Table *table) {
    Classes classes = classes_among(table, table_find(table, ".set"), NULL);
    if (classes.count >= 2)
        return classes;
    classes_free(&classes);
    return classes_of(table, NULL);
}

void classes_free(Classes *classes) {
    texts_free(classes->names, classes->count);
    FREE(classes->actual);
}

static void check_against_train_labels(const Table *table, const Column *column) {
    size_t count = 0, *rows = deciding_rows(table, &count, &(Census){0});
    Levels fitted = column_levels(target_column(table), rows, count);
    for (size_t i = 0; fitted.count == 2 && column && i < table->rows; i++)
        if (!cell_is_missing(column, i) &&
            find_label(CELL_TEXT(column, i), fitted.names, 2) == ABSENT)
            fail_at_cell_with(
                MEND_OR_REGRESS, table, column, i,
                text_format("is neither of the train rows' two labels, '%.40s' and '%.40s'",
                            fitted.names[0], fitted.names[1]));
    levels_free(&fitted);
    FREE(rows);
}

void require_two_classes(const Table *table, const Classes *classes) {
    char *const *names = classes->names;
    if (classes->count < 2)
        fail("column '.y' has only one class; two are needed");
    if (classes->count == 2)
        return;
    check_against_train_labels(table, target_column(table));
    check_against_train_labels(table, table_find(table, ".class"));
    fail("column '.y' has %zu labels ('%.40s', '%.40s', '%.40s'%s), but a score tells only two "
         "classes apart",
         classes->count, names[0], names[1], names[2], classes->count > 3 ? ", ..." : "");
}

double *signs_of_rows(const size_t *class_of_row, const size_t *rows, size_t count) {
    double *signs = NEW(double, count);
    for (size_t k = 0; k < count; k++)
        signs[k] = target_sign(class_of_row[rows[k]]);
    return signs;
}
