// Which rows are the test rows: those that stand to the train rows as new rows will.
#include "base/memory.h"
#include "base/text.h"
#include "cli/pipe.h"
#include "cli/tool.h"
#include "frame/dependence.h"
#include "frame/predicted.h"
#include "frame/rows.h"
#include "numeric/array.h"
#include "study/files.h"
#include "study/findings.h"
#include "study/structure.h"
#include "table/cells.h"

enum { MANY_ROWS = 4000, FOLDS = 5, FOLDS_OF_MANY_ROWS = 3, FEWEST_TO_JUDGE = 20 };

Words split_command(const Findings *findings) {
    const bool stratifies = findings->task.kind != PREDICTS_VALUES && !is_in_time(findings);
    Words command = command_of("split %s", stratifies ? "--stratify" : "");
    words_add_given(&command, "seed");
    return command;
}

static size_t count_units(const Findings *findings, const size_t *rows, size_t count) {
    const Suspect *respected = findings->respected;
    if (!respected)
        return count;
    double *is_there = NEW(double, respected->count + 1);
    for (size_t k = 0; k < count; k++)
        is_there[respected->code[rows[k]]] = 1;
    const size_t units = (size_t)sum(is_there, respected->count + 1);
    FREE(is_there);
    return units;
}

// A group is named as it was typed, or by its line if it was not.
static void mark_groups(Table *table, const Suspect *groups) {
    const char **names = column_cells(groups->column, NULL, table->rows);
    for (size_t i = 0; i < table->rows; i++)
        if (is_missing(names[i])) {
            char *name = text_format("(row %zu)", i + 1);
            names[i] = table_keep_text(table, name);
            FREE(name);
        }
    table_adopt_texts(table, BY_GROUP, names);
    const char *name = groups->column->name;
    if (groups->stays_a_feature || name[0] == '.')
        return;
    char *aside = aside_name(name);
    table_drop(table, aside);
    column_rename(table_find(table, name), aside);
    FREE(aside);
}

static void mark_time(Table *table, const Suspect *clock) {
    double *rank = NEW(double, table->rows);
    for (size_t i = 0; i < table->rows; i++)
        rank[i] = (double)clock->code[i] + 1;
    table_adopt_numbers(table, BY_TIME, rank);
}

static Table *unsplit_table(const Findings *findings) {
    const Suspect *respected = findings->respected;
    Table *table = table_view(findings->source, NULL, findings->source->rows);
    if (!findings->keeps_folds)
        table_drop(table, ".fold");
    if (!respected || !text_equals(respected->column->name, BY_TIME))
        table_drop(table, BY_TIME);
    if (!respected || !text_equals(respected->column->name, BY_GROUP))
        table_drop(table, BY_GROUP);
    if (respected && is_users_column(respected->column))
        (respected->is_time ? mark_time : mark_groups)(table, respected);
    return table;
}

static size_t folds_for(double train_rows) {
    return train_rows > MANY_ROWS ? FOLDS_OF_MANY_ROWS : FOLDS;
}

// With time or groups, a fresh split draws the folds unasked, and fewer if it must.
static Words drawing_command(const Findings *findings) {
    const double test = findings->settings->test;
    size_t folds = folds_for((1 - test) * (double)findings->source->rows);
    Words command = split_command(findings);
    if (findings->keeps_sets) {
        size_t count = 0, *rows = rows_in_set(findings->source, SET_TRAIN, &count);
        folds = findings->respected ? min_size(FOLDS, count_units(findings, rows, count))
                                    : folds_for((double)count);
        FREE(rows);
    } else {
        words_add_number(&command, "test", test);
    }
    if (findings->keeps_sets || !(findings->respected || findings->keeps_folds))
        words_add_number(&command, "folds", (double)max_size(folds, 2));
    words_add_given(&command, "positive");
    return command;
}

static void read_split(Findings *findings) {
    if (findings->split)
        table_free(findings->split);
    const Table *split = findings->split = read_table_file(SPLIT);
    findings->train_rows = count_rows(split, SET_TRAIN);
    findings->test_rows = count_rows(split, SET_TEST);
    size_t count = 0, *rows = labeled_rows(split, SET_TRAIN, &count);
    const Column *fold = table_find(split, ".fold");
    Levels folds = fold ? column_levels(fold, rows, count) : (Levels){0};
    findings->folds = folds.count;
    levels_free(&folds);
    FREE(rows);
}

static void require_rows(const Findings *findings) {
    if (findings->keeps_sets && findings->test_rows == 0)
        fail("column '.set' marks no test row that has a target; give --test to draw them anew");
    const char *units = is_in_time(findings) ? "times" : "groups";
    if (findings->folds < 2 || findings->train_rows < FOLDS || findings->test_rows < 2)
        fail("there are too few %s with a target: %zu rows to train on, and %zu to test on",
             findings->folds < 2 && findings->respected ? units : "rows", findings->train_rows,
             findings->test_rows);
}

static void split_source(Findings *findings, Remarks *remarks) {
    Table *table = unsplit_table(findings);
    if (findings->keeps_sets && findings->keeps_folds) {
        recode_as_given(table);
        table_save(table, SPLIT);
    } else {
        const bool is_marked = findings->respected || table->width != findings->source->width;
        if (is_marked)
            table_save(table, UNSPLIT);
        step_run_and_free(drawing_command(findings),
                          (Step){is_marked ? UNSPLIT : SOURCE, SPLIT, remarks, false});
    }
    table_free(table);
    read_split(findings);
    require_rows(findings);
}

// By an option, or else by the table's own columns.
static void take_told_column(Findings *findings) {
    const StudySettings *settings = findings->settings;
    const Table *source = findings->source;
    const Column *time = sole_column(source, option_names("--by-time"));
    const Column *group = sole_column(source, option_names("--group"));
    if (!time && !group && !settings->is_random) {
        time = time_column(source, NULL, source->rows);
        group = group_column(source, NULL, source->rows);
    }
    findings->was_told = time || group;
    if (!findings->was_told)
        return;
    findings->suspects = sole_suspect(source, time ? time : group, time != NULL);
    findings->respected = findings->suspects.at;
}

// Test rows that are the table's own stay, and the folds then follow them.
static void measure_and_respect(Findings *findings) {
    Suspects *suspects = &findings->suspects;
    const int scale = scale_of(findings->split, findings->task.kind, findings->settings->scale);
    for (Suspect *suspect = suspects->at; suspect < suspects->at + suspects->count; suspect++)
        measure_suspect(suspect, findings->split, findings->task.kind, scale);
    const Suspect *found = suspect_to_respect(suspects);
    if (findings->was_told || findings->settings->is_random || findings->keeps_folds || !found)
        return;
    if (!findings->keeps_sets || split_respects(findings->split, found))
        findings->respected = found;
}

static size_t *rarer_rows(const Table *split, const size_t *rows, size_t count, size_t *kept) {
    Levels classes = column_levels(target_column(split), rows, count);
    double *counts = level_counts(&classes, count);
    const size_t commonest = argmax(counts, classes.count);
    size_t *rarer = NEW(size_t, count);
    *kept = 0;
    for (size_t k = 0; k < count; k++)
        if (classes.code[k] != commonest)
            rarer[(*kept)++] = rows[k];
    FREE(counts);
    levels_free(&classes);
    return rarer;
}

static char *reason_for_no_verdict(const Findings *findings) {
    size_t count = 0, *rows = labeled_rows(findings->split, SET_TEST, &count), rare = 0;
    size_t units = count_units(findings, rows, count);
    const char *noun = !findings->respected ? "test row" : is_in_time(findings) ? "time" : "group";
    const char *which = findings->respected ? " among the test rows" : "";
    if (units >= FEWEST_TO_JUDGE && findings->task.kind != PREDICTS_VALUES) {
        size_t *rarer = rarer_rows(findings->split, rows, count, &rare);
        units = count_units(findings, rarer, rare);
        which = findings->task.kind == PREDICTS_TWO_CLASSES ? " of the rarer class"
                                                            : " of the rarer classes";
        if (findings->respected)
            which = " with a test row of a rarer class";
        FREE(rarer);
    }
    FREE(rows);
    if (units >= FEWEST_TO_JUDGE)
        return NULL;
    return text_format("there %s only %zu %s%s%s, which is too few; a verdict needs %d",
                       units == 1 ? "is" : "are", units, noun, units == 1 ? "" : "s", which,
                       FEWEST_TO_JUDGE);
}

// The test rows keep their labels as typed, so that they reach the model as new rows would.
static void save_held_out(Findings *findings) {
    static const char *const MARKS[] = {".set", BY_TIME, BY_GROUP};
    Table *typed = table_view(findings->source, NULL, findings->source->rows);
    for (size_t k = 0; k < LENGTH(MARKS); k++) {
        const Column *mark = table_find(findings->split, MARKS[k]);
        if (mark)
            table_adopt_texts(typed, MARKS[k], column_cells(mark, NULL, typed->rows));
        else
            table_drop(typed, MARKS[k]);
    }
    findings->target =
        typed_target_of(typed, findings->settings->target, findings->settings->positive);
    size_t count = 0, *rows = labeled_rows(typed, SET_TEST, &count);
    Table *held_out = table_view(typed, rows, count);
    table_save(held_out, HELD_OUT);
    table_free(held_out);
    table_free(typed);
    FREE(rows);
}

void hold_rows_out(Findings *findings) {
    const StudySettings *settings = findings->settings;
    const Table *source = findings->source;
    const bool has_sets = table_find(source, ".set") != NULL;
    take_told_column(findings);
    findings->keeps_sets = has_sets && !option_given(tool_options(), "--test");
    findings->keeps_folds = table_find(source, ".fold") && findings->keeps_sets == has_sets &&
                            !settings->time && !settings->group &&
                            (has_sets || !findings->was_told);
    if (has_sets && !findings->keeps_sets)
        words_add(&findings->remarks, "the table's own '.set' is replaced, as --test was given");
    Remarks said = {0};
    split_source(findings, &said);
    if (!findings->was_told)
        findings->suspects = suspects_in(source, sole_column(source, option_names("--weight")));
    measure_and_respect(findings);
    if (findings->respected && !findings->was_told) {
        words_free(&said);
        said = (Remarks){0};
        split_source(findings, &said);
    }
    for (size_t k = 0; k < said.count; k++)
        words_add(&findings->remarks, said.at[k]);
    words_free(&said);
    findings->no_verdict = reason_for_no_verdict(findings);
    save_held_out(findings);
    findings->leaks = leaks_in(findings->split, &findings->suspects, findings->task.kind,
                               scale_of(findings->split, findings->task.kind, settings->scale));
}

// Folds of the table's own may keep together what nothing else shows, so the other rows become one
// more fold.
static void extend_folds(Table *table, const Table *tested, const size_t *rows) {
    const Column *set = table_find(tested, ".set");
    const char **folds = column_cells(table_find(tested, ".fold"), rows, table->rows);
    double last = 0;
    for (size_t k = 0; k < table->rows; k++)
        last = fmax(last, strtod(folds[k], NULL));
    double *numbers = NEW(double, table->rows);
    for (size_t k = 0; k < table->rows; k++)
        numbers[k] =
            set_of_row(tested, set, rows[k]) == SET_TRAIN ? strtod(folds[k], NULL) : last + 1;
    table_adopt_numbers(table, ".fold", numbers);
    FREE(folds);
}

char *split_for_refit(Findings *refit, const Table *tested) {
    size_t all = 0, *rows = labeled_rows(tested, SET_ALL, &all), count = 0;
    const Column *set = table_find(tested, ".set");
    for (size_t k = 0; k < all; k++)
        if (set_of_row(tested, set, rows[k]) != SET_SPARE)
            rows[count++] = rows[k];
    Table *table = table_view(tested, rows, count);
    table_drop(table, ".set");
    table_drop(table, ".fold");
    Words command = split_command(refit);
    words_add_number(&command, "test", 0);
    if (refit->keeps_folds && !refit->respected)
        extend_folds(table, tested, rows);
    else if (!refit->respected)
        words_add_number(&command, "folds", (double)folds_for((double)count));
    table_save(table, UNSPLIT);
    table_free(table);
    FREE(rows);
    char *error = step_try_and_free(command, (Step){UNSPLIT, SPLIT, NULL, false});
    if (!error)
        read_split(refit);
    return error;
}
