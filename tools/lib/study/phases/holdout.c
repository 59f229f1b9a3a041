// Chooses the test rows and the folds, which must stand to the train rows as new rows will.
#include "base/memory.h"
#include "base/text.h"
#include "cli/pipe.h"
#include "cli/tool.h"
#include "frame/dependence.h"
#include "frame/rows.h"
#include "numeric/array.h"
#include "study/checks/dependence.h"
#include "study/phases/state.h"
#include "table/cells.h"

enum { FOLDS = 5, MANY_ROWS = 4000, FOLDS_OF_MANY_ROWS = 3, FEWEST_UNITS_FOR_VERDICT = 20 };

Words split_command(const Study *study) {
    const bool stratifies = !is_regression(study) && !is_by_time(study);
    Words command = words_of(stratifies ? "split --stratify" : "split");
    add_given(&command, "--seed");
    return command;
}

// The independent units among some rows: their times or groups, or else the rows themselves.
static size_t count_independent(const Study *study, const size_t *rows, size_t count) {
    if (!study->key)
        return count;
    size_t *codes = gather_counts(study->key->code, rows, count);
    const size_t units = close_gaps(codes, count);
    FREE(codes);
    return units;
}

// A group keeps its name as typed. A row without one is a group of its own.
static void mark_groups(Table *table, const SplitKey *key) {
    const char **names = column_cells(key->column, NULL, table->rows);
    for (size_t i = 0; i < table->rows; i++)
        if (is_missing(names[i]))
            names[i] = phrase("(row %zu)", i + 1);
    table_adopt_texts(table, BY_GROUP, names);
    const char *name = key->column->name;
    if (key->stays_a_feature || name[0] == '.')
        return;
    const char *aside = pooled(aside_name(name));
    table_drop(table, aside);
    column_rename(table_find(table, name), aside);
}

static void mark_time(Table *table, const SplitKey *key) {
    double *rank = NEW(double, table->rows);
    for (size_t i = 0; i < table->rows; i++)
        rank[i] = (double)key->code[i] + 1;
    table_adopt_numbers(table, BY_TIME, rank);
}

static Table *marked_source(const Study *study) {
    const SplitKey *key = study->key;
    Table *table = table_view(study->source, NULL, study->source->rows);
    if (!study->keeps_folds)
        table_drop(table, ".fold");
    if (!key || !text_equals(key->column->name, BY_TIME))
        table_drop(table, BY_TIME);
    if (!key || !text_equals(key->column->name, BY_GROUP))
        table_drop(table, BY_GROUP);
    if (key && is_users_column(key->column))
        (key->is_time ? mark_time : mark_groups)(table, key);
    return table;
}

static size_t folds_for(double train_rows) {
    return train_rows > MANY_ROWS ? FOLDS_OF_MANY_ROWS : FOLDS;
}

// When split draws test rows by time or by groups, it chooses the number of folds itself.
static Words holdout_command(const Study *study) {
    const double test = study->settings->test;
    size_t folds = folds_for((1 - test) * (double)study->source->rows);
    Words command = split_command(study);
    if (study->keeps_sets) {
        size_t count = 0, *rows = rows_in_set(study->source, SET_TRAIN, &count);
        folds = study->key ? min_size(FOLDS, count_independent(study, rows, count))
                           : folds_for((double)count);
        FREE(rows);
    } else {
        add_number(&command, "--test", test);
    }
    if (study->keeps_sets || !(study->key || study->keeps_folds))
        add_number(&command, "--folds", (double)max_size(folds, 2));
    add_option(&command, "--positive", study->settings->positive);
    return command;
}

static void read_split(Study *study) {
    if (study->split)
        table_free(study->split);
    const Table *split = study->split = read_table_file(SPLIT);
    FREE(labeled_rows(split, SET_TEST, &study->test_rows));
    size_t *rows = labeled_rows(split, SET_TRAIN, &study->train_rows);
    const Column *fold = table_find(split, ".fold");
    Levels folds = fold ? column_levels(fold, rows, study->train_rows) : (Levels){0};
    study->folds = folds.count;
    levels_free(&folds);
    FREE(rows);
}

static void require_enough_rows(const Study *study) {
    if (study->keeps_sets && study->test_rows == 0)
        fail("column '.set' marks no test row that has a target; give --test to draw them anew");
    const char *units = is_by_time(study) ? "times" : "groups";
    if (study->folds < 2 || study->train_rows < FOLDS || study->test_rows < 2)
        fail("there are too few %s with a target: %zu rows to train on, and %zu to test on",
             study->folds < 2 && study->key ? units : "rows", study->train_rows, study->test_rows);
}

// Returns split's warnings.
static Words split_source(Study *study) {
    Words warnings = {0};
    Table *table = marked_source(study);
    if (study->keeps_sets && study->keeps_folds) {
        recode_as_given(table);
        table_save(table, SPLIT);
    } else {
        const bool is_marked = study->key || table->width != study->source->width;
        if (is_marked)
            table_save(table, UNSPLIT);
        step_run(
            holdout_command(study),
            (StudyStep){.in = is_marked ? UNSPLIT : SOURCE, .out = SPLIT, .warnings = &warnings});
    }
    table_free(table);
    read_split(study);
    require_enough_rows(study);
    return warnings;
}

static void take_given_key(Study *study) {
    const StudySettings *settings = study->settings;
    const Table *source = study->source;
    const Column *time = option_column(source, "--by-time", settings->time);
    const Column *group = option_column(source, "--group", settings->group);
    if (!time && !group && !settings->is_random) {
        time = time_column(source, NULL, source->rows);
        group = group_column(source, NULL, source->rows);
    }
    study->is_key_given = time || group;
    if (!study->is_key_given)
        return;
    study->keys = given_split_key(source, time ? time : group, time != NULL, settings);
    study->key = study->keys.at;
}

static CheckInput check_input(const Study *study) {
    return (CheckInput){.split = study->split,
                        .settings = study->settings,
                        .kind = study->task.kind,
                        .scale =
                            choose_scale(study->split, study->task.kind, study->settings->scale)};
}

// Returns whether it chose a key. A table's own test rows stay, so they must respect it already.
static bool measure_and_choose_key(Study *study) {
    const CheckInput input = check_input(study);
    for (size_t k = 0; k < study->keys.count; k++)
        measure_dependence(&study->keys.at[k], &input);
    const SplitKey *key = key_to_respect(&study->keys);
    if (!key || study->is_key_given || study->settings->is_random || study->keeps_folds ||
        (study->keeps_sets && !split_respects(study->split, key)))
        return false;
    study->key = key;
    return true;
}

// Keeps the rows outside the commonest class, and returns how many those are.
static size_t keep_minority(const Table *split, size_t *rows, size_t count) {
    Levels classes = column_levels(target_column(split), rows, count);
    double *counts = level_counts(&classes, count);
    const size_t majority = argmax(counts, classes.count);
    size_t kept = 0;
    for (size_t k = 0; k < count; k++)
        if (classes.code[k] != majority)
            rows[kept++] = rows[k];
    FREE(counts);
    levels_free(&classes);
    return kept;
}

static const char *reason_for_no_verdict(const Study *study) {
    size_t count = 0, *rows = labeled_rows(study->split, SET_TEST, &count);
    size_t units = count_independent(study, rows, count);
    const char *noun = !study->key ? "test row" : is_by_time(study) ? "time" : "group";
    const char *which = study->key ? " among the test rows" : "";
    if (units >= FEWEST_UNITS_FOR_VERDICT && !is_regression(study)) {
        units = count_independent(study, rows, keep_minority(study->split, rows, count));
        which = study->key               ? " with a test row of a rarer class"
                : has_two_classes(study) ? " of the rarer class"
                                         : " of the rarer classes";
    }
    FREE(rows);
    if (units >= FEWEST_UNITS_FOR_VERDICT)
        return NULL;
    return phrase("there %s only %zu %s%s%s, which is too few; a verdict needs %d",
                  units == 1 ? "is" : "are", units, noun, units == 1 ? "" : "s", which,
                  FEWEST_UNITS_FOR_VERDICT);
}

// The test rows keep their labels as typed, so that they reach the model as new rows would.
static void save_held_out(Study *study) {
    static const char *const MARKS[] = {".set", BY_TIME, BY_GROUP};
    Table *typed = table_view(study->source, NULL, study->source->rows);
    for (size_t k = 0; k < LENGTH(MARKS); k++) {
        const Column *mark = table_find(study->split, MARKS[k]);
        if (mark)
            table_adopt_texts(typed, MARKS[k], column_cells(mark, NULL, typed->rows));
        else
            table_drop(typed, MARKS[k]);
    }
    study->target = typed_target_of(typed, study->settings->target, study->settings->positive);
    size_t count = 0, *rows = labeled_rows(typed, SET_TEST, &count);
    Table *held_out = table_view(typed, rows, count);
    table_save(held_out, HELD_OUT);
    table_free(held_out);
    table_free(typed);
    FREE(rows);
}

// The checks use the train rows of a first split. If they find a key, the table is split again.
void hold_out_rows(Study *study) {
    const StudySettings *settings = study->settings;
    const bool has_sets = table_find(study->source, ".set") != NULL;
    take_given_key(study);
    study->keeps_sets = has_sets && !settings->is_test_given;
    study->keeps_folds = table_find(study->source, ".fold") && study->keeps_sets == has_sets &&
                         !settings->time && !settings->group && (has_sets || !study->is_key_given);
    if (has_sets && !study->keeps_sets)
        words_add(&study->warnings, "the table's own '.set' is replaced, as --test was given");
    Words warnings = split_source(study);
    if (!study->is_key_given)
        study->keys = find_split_keys(study->source, settings);
    if (measure_and_choose_key(study))
        warnings = split_source(study);
    for (size_t k = 0; k < warnings.count; k++)
        words_add(&study->warnings, warnings.at[k]);
    study->no_verdict = reason_for_no_verdict(study);
    save_held_out(study);
    const CheckInput input = check_input(study);
    study->leaks = find_leaks(&input, &study->keys);
}

// A table's own folds may keep together what nothing else shows. So they stay, and the rows that
// were held out become one more fold.
static void extend_folds(Table *table, const Table *tested, const size_t *rows) {
    const Column *set = table_find(tested, ".set"), *fold = table_find(tested, ".fold");
    double *folds = NEW(double, table->rows), last = 0;
    for (size_t k = 0; k < table->rows; k++) {
        folds[k] = strtod(cell(fold, rows[k]), NULL);
        last = fmax(last, folds[k]);
    }
    for (size_t k = 0; k < table->rows; k++)
        if (set_of_row(set, rows[k]) != SET_TRAIN)
            folds[k] = last + 1;
    table_adopt_numbers(table, ".fold", folds);
}

const char *split_for_refit(Study *refit, const Table *tested) {
    size_t all = 0, *rows = labeled_rows(tested, SET_ALL, &all), count = 0;
    const Column *set = table_find(tested, ".set");
    for (size_t k = 0; k < all; k++)
        if (set_of_row(set, rows[k]) != SET_SPARE)
            rows[count++] = rows[k];
    Table *table = table_view(tested, rows, count);
    table_drop(table, ".set");
    table_drop(table, ".fold");
    Words command = split_command(refit);
    add_number(&command, "--test", 0);
    if (!refit->key && refit->keeps_folds)
        extend_folds(table, tested, rows);
    else if (!refit->key)
        add_number(&command, "--folds", (double)folds_for((double)count));
    table_save(table, UNSPLIT);
    table_free(table);
    FREE(rows);
    const char *error = step_try(command, (StudyStep){.in = UNSPLIT, .out = SPLIT});
    if (!error)
        read_split(refit);
    return error;
}
