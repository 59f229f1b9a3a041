#include "frame/labels.h"

#include "base/memory.h"
#include "base/text.h"
#include "frame/prediction_names.h"
#include "frame/rows.h"
#include "frame/schema.h"
#include "table/cells.h"

double *class_targets(const Levels *levels, size_t rows) {
    double *y = NEW(double, rows);
    for (size_t i = 0; i < rows; i++)
        y[i] = levels->count > 2 ? (double)levels->code[i] : target_sign(levels->code[i]);
    return y;
}

double *signs_of_rows(const size_t *class_of_row, const size_t *rows, size_t count) {
    double *signs = NEW(double, count);
    for (size_t k = 0; k < count; k++)
        signs[k] = target_sign(class_of_row[rows[k]]);
    return signs;
}

bool is_code(const char *label) {
    return labels_match(label, "0") || labels_match(label, "1");
}

char *other_than(const char *positive) {
    return text_format("not %s", positive);
}

static const char *declared_positive(const Table *table) {
    const Column *column = table_find(table, POSITIVE_LABEL);
    for (size_t i = 0; column && i < table->rows; i++)
        if (cell_is_missing(column, i) || !labels_match(cell(column, i), cell(column, 0)))
            fail_at_cell(column, i, "is not the one label that all rows must name");
    return column ? cell(column, 0) : NULL;
}

// Leaves the positive label, and one for all the others.
static void merge_negatives(Classes *classes, const char *positive, size_t cells) {
    const size_t wanted = find_label(positive, classes->names, classes->count);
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
static void check_positive_occurs(const Column *y, const char *positive) {
    Levels levels = column_levels(y, NULL, y->table->rows);
    if (is_code(positive) && levels.count > 0 && !is_number(levels.names[0]) &&
        find_label(positive, levels.names, levels.count) == ABSENT)
        fail_with(NAME_THE_POSITIVE_TO_PREDICT,
                  "column '.y' has labels such as '%.80s', but the scores are for '%.80s'",
                  levels.names[0], positive);
    levels_free(&levels);
}

static bool is_fitted_row(const Column *sets, size_t row) {
    const int set = set_of_row(sets, row);
    return set == SET_TRAIN || set == SET_CALIB;
}

// With `sets`, a row that nothing is fitted on counts as missing. If `labels` says that .y was
// recoded, its codes are read as the labels that they replaced.
static Classes classes_among(const Table *table, const Column *sets, LabelSchema labels) {
    const Column *y = table_find(table, ".y"), *class = table_find(table, ".class");
    const char *positive = labels.is_recoded ? labels.positive : declared_positive(table);
    const size_t n = table->rows, cells = class ? 2 * n : n;
    char *others = positive ? other_than(positive) : NULL;
    const char *typed[] = {labels.negative ? labels.negative : others, positive};
    LevelFinder finder = level_finder_new(cells + 1);
    for (size_t i = 0; i < n; i++) {
        const char *label = is_fitted_row(sets, i) && y ? CELL_TEXT(y, i) : "NA";
        level_finder_add(&finder, labels.is_recoded && !is_missing(label)
                                      ? typed[text_equals(label, "1")]
                                      : label);
    }
    for (size_t i = 0; class && i < n; i++)
        level_finder_add(&finder, is_fitted_row(sets, i) ? CELL_TEXT(class, i) : "NA");
    level_finder_add(&finder, positive ? positive : "NA");
    if (!labels.is_recoded && positive && y)
        check_positive_occurs(y, positive);
    const Levels levels = level_finder_close(&finder);
    levels_check_labels(&levels);
    Classes classes = {levels.count, levels.names, levels.code, class ? levels.code + n : NULL};
    if (positive)
        merge_negatives(&classes, positive, cells);
    FREE(others);
    return classes;
}

Classes classes_of(const Table *table) {
    return classes_among(table, NULL, table->labels);
}

Classes fitted_classes(const Table *table) {
    Classes classes = classes_among(table, table_find(table, ".set"), (LabelSchema){0});
    if (classes.count >= 2)
        return classes;
    classes_free(&classes);
    return classes_among(table, NULL, (LabelSchema){0});
}

void classes_free(Classes *classes) {
    texts_free(classes->names, classes->count);
    FREE(classes->actual);
}

static Levels train_labels(const Table *table) {
    size_t count = 0, *rows = rows_in_set(table, SET_TRAIN, &count);
    const Levels levels = column_levels(target_column(table), rows, count);
    FREE(rows);
    return levels;
}

static void check_against_train_labels(const Table *table, const Column *column) {
    Levels fitted = train_labels(table);
    if (fitted.count < 2) {
        levels_free(&fitted);
        fitted = column_levels(target_column(table), NULL, table->rows);
    }
    for (size_t i = 0; fitted.count == 2 && column && i < table->rows; i++)
        if (!cell_is_missing(column, i) &&
            find_label(CELL_TEXT(column, i), fitted.names, 2) == ABSENT)
            fail_at_cell_with(
                MEND_OR_REGRESS, column, i,
                text_format("is neither of the train rows' two labels, '%.40s' and '%.40s'",
                            fitted.names[0], fitted.names[1]));
    levels_free(&fitted);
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

size_t *class_numbers(const Table *table, const Names *names, const size_t *rows, size_t count) {
    const Column *y = target_column(table);
    size_t *class_of_row = NEW(size_t, table->rows);
    for (const size_t *i = rows; i < rows + count; i++)
        class_of_row[*i] = find_label(CELL_TEXT(y, *i), names->labels, names->classes);
    return class_of_row;
}

TypedTarget typed_target_of(const Table *table, const char *name, const char *positive) {
    TypedTarget target = {.name = name ? text_copy(name) : NULL,
                          .positive = positive ? text_copy(positive) : NULL};
    const Column *y = table_find(table, ".y");
    if (!y || !(positive || target_has_classes(column_schema(y)->counts)))
        return target;
    const Levels levels = train_labels(table);
    if (levels.count >= 2 && levels.count <= MOST_CLASSES)
        target.names = (Names){.classes = levels.count, .labels = levels.names};
    else
        texts_free(levels.names, levels.count);
    FREE(levels.code);
    return target;
}

void typed_target_free(TypedTarget *target) {
    FREE(target->name);
    names_free(&target->names);
    FREE(target->positive);
}
