#include "source/split.h"

#include "base/memory.h"
#include "base/text.h"
#include "frame/dependence.h"
#include "frame/prediction_names.h"
#include "frame/roles.h"
#include "frame/rows.h"
#include "numeric/array.h"
#include "select/partition.h"
#include "select/units.h"
#include "table/cells.h"
#include "table/dates.h"
#include "table/levels.h"

#include <math.h>

enum { DEFAULT_FOLDS = 5 };

const SplitSettings SPLIT_DEFAULTS = {.test = 0.3, .folds = SIZE_MAX, .sample = SIZE_MAX};

typedef struct {
    const Table *table;
    Random *random;
    Levels classes, groups; // either may be empty
    size_t *time;           // optional: how many times are earlier than each row's
    int *set;
    size_t *fold; // from 1; 0 for none
    bool has_folds;
} Split;

static Levels read_groups(const Column *column) {
    require_present(column, NULL, column->table->rows, "every row needs a group");
    if (column->name[0] != '.')
        note_with(IGNORE_THE_COLUMN, "column '%.200s' is still a feature", column->name);
    return column_levels(column, NULL, column->table->rows);
}

static double *read_times(const Column *column, const char *format) {
    const size_t n = column->table->rows;
    require_present(column, NULL, n, "every row needs a time");
    if (!format && !column_has_dates(column, NULL, n, ISO_8601))
        return column_numbers_with(GIVE_THE_DATE_FORMAT, column, NULL, n);
    return column_moments(column, NULL, n, format ? format : ISO_8601);
}

static size_t *rank_times(const Column *column, const char *format) {
    double *times = read_times(column, format);
    double *sorted = sorted_copy(times, column->table->rows);
    const size_t distinct = drop_repeats(sorted, column->table->rows);
    size_t *rank = NEW(size_t, column->table->rows);
    for (size_t i = 0; i < column->table->rows; i++)
        rank[i] = count_below(sorted, distinct, times[i]);
    FREE(sorted);
    FREE(times);
    return rank;
}

static bool names_dependence(const SplitSettings *settings) {
    return settings->group.count > 0 || settings->time.count > 0;
}

// The groups or the time that the settings name, or else those that an earlier split left.
static void read_dependence(Split *split, const SplitSettings *settings) {
    const Table *table = split->table;
    const bool is_named = names_dependence(settings);
    const Column *time = is_named ? sole_column(table, settings->time) : table_find(table, BY_TIME);
    const Column *group =
        is_named ? sole_column(table, settings->group) : table_find(table, BY_GROUP);
    if (time)
        split->time = rank_times(time, settings->date_format);
    else if (group)
        split->groups = read_groups(group);
}

// Starts from the sets in a column, or with every row in train.
static Split split_start(const Table *table, const Column *sets, const SplitSettings *settings) {
    Split split = {.table = table,
                   .random = random_new(settings->seed),
                   .set = NEW(int, table->rows),
                   .fold = NEW(size_t, table->rows)};
    for (size_t i = 0; i < table->rows; i++)
        split.set[i] = set_of_row(sets, i);
    if (settings->stratify) {
        split.classes = column_levels(target_column(table), NULL, table->rows);
        levels_check_labels(&split.classes);
    }
    read_dependence(&split, settings);
    return split;
}

static void split_free(Split *split) {
    random_free(split->random);
    levels_free(&split->classes);
    levels_free(&split->groups);
    FREE(split->time);
    FREE(split->set);
    FREE(split->fold);
}

static Units train_units(const Split *split, const size_t *group) {
    const size_t rows = split->table->rows;
    bool *is_train = NEW(bool, rows);
    for (size_t i = 0; i < rows; i++)
        is_train[i] = split->set[i] == SET_TRAIN;
    Units units = units_of(is_train, group, rows);
    if (split->classes.code)
        units_stratify(&units, split->classes.code, split->classes.count, rows);
    FREE(is_train);
    return units;
}

static const char *noun_for(const Units *units) {
    return units->size ? "groups" : "rows";
}

static void move_units(Split *split, const Units *units, size_t wanted, int set) {
    if (wanted >= units->count)
        fail("taking %zu of the %zu %s for %s leaves none to train on", wanted, units->count,
             noun_for(units), SET_NAMES[set]);
    bool *chosen =
        partition_choose(split->random, units->stratum, units->strata, units->count, wanted);
    for (size_t i = 0; i < split->table->rows; i++)
        if (units->of_row[i] != ABSENT && chosen[units->of_row[i]])
            split->set[i] = set;
    FREE(chosen);
}

static void take_latest(Split *split, double share, int set) {
    Units times = train_units(split, split->time);
    const size_t wanted = partition_size(share, split->table->rows);
    size_t first = times.count, taken = 0;
    while (first > 0 && taken < wanted)
        taken += times.size[--first];
    if (first == 0)
        fail("taking the latest %zu rows for %s, and all others of their times, leaves none to "
             "train on",
             wanted, SET_NAMES[set]);
    if (taken > wanted)
        note("there are %zu %s rows, not %zu, as rows of the same time stay together", taken,
             SET_NAMES[set], wanted);
    for (size_t i = 0; i < split->table->rows; i++)
        if (times.of_row[i] != ABSENT && times.of_row[i] >= first)
            split->set[i] = set;
    units_free(&times);
}

static void draw_share(Split *split, double share, int set) {
    Units units = train_units(split, split->groups.code);
    const size_t all = split->groups.code ? split->groups.count : split->table->rows;
    move_units(split, &units, partition_size(share, all), set);
    units_free(&units);
}

static void draw_sample(Split *split, size_t kept) {
    Units units = train_units(split, NULL);
    move_units(split, &units, units.count - min_size(kept, units.count), SET_SPARE);
    units_free(&units);
}

static void deal_folds(Split *split, const Units *units, size_t count) {
    if (count > units->count)
        fail("%zu folds need as many train %s, and there are %zu", count,
             split->time ? "times" : noun_for(units), units->count);
    size_t *fold = split->time ? partition_runs(units->size, units->count, count)
                               : partition_folds(split->random, units->stratum, units->strata,
                                                 units->size, units->count, count);
    for (size_t i = 0; i < split->table->rows; i++)
        split->fold[i] = units->of_row[i] == ABSENT ? 0 : fold[units->of_row[i]] + 1;
    split->has_folds = true;
    FREE(fold);
}

// SIZE_MAX asks for the default number, or for as many as there can be.
static void draw_folds(Split *split, size_t count) {
    Units units = train_units(split, split->time ? split->time : split->groups.code);
    if (count != SIZE_MAX)
        deal_folds(split, &units, count);
    else if (units.count > 1)
        deal_folds(split, &units, min_size(DEFAULT_FOLDS, units.count));
    units_free(&units);
}

static size_t listed_number(const char *name, const Column *column, size_t k, size_t most) {
    double value = 0;
    if (!cell_number(column, k, &value) || value < 1 || value > (double)most ||
        value != floor(value))
        fail_at_cell(column, k,
                     text_format("in %s is not a whole number from 1 to %zu", name, most));
    return (size_t)value;
}

static void keep_listed_rows(Split *split, const Table *list, const char *name) {
    const size_t rows = split->table->rows;
    const Column *row = table_require(list, "row", "the list of rows to keep");
    const Column *fold = table_find(list, "fold");
    for (size_t i = 0; i < rows; i++)
        if (split->set[i] == SET_TRAIN)
            split->set[i] = SET_SPARE;
    for (size_t k = 0; k < list->rows; k++) {
        const size_t i = listed_number(name, row, k, rows) - 1;
        if (split->set[i] == SET_TRAIN)
            fail_at_cell(row, k, text_format("in %s is listed twice", name));
        if (split->set[i] != SET_SPARE)
            fail_at_cell(row, k, text_format("in %s is not a train row of this split", name));
        split->set[i] = SET_TRAIN;
        split->fold[i] = fold ? listed_number(name, fold, k, rows) : 0;
    }
    split->has_folds = fold != NULL;
}

static void divide(Split *split, const Table *list, const SplitSettings *settings, bool is_fresh) {
    void (*const hold_out)(Split *, double, int) = split->time ? take_latest : draw_share;
    if (is_fresh && settings->test > 0)
        hold_out(split, settings->test, SET_TEST);
    if (settings->calib > 0)
        hold_out(split, settings->calib, SET_CALIB);
    if (settings->sample != SIZE_MAX)
        draw_sample(split, settings->sample);
    if (list)
        keep_listed_rows(split, list, settings->list_name);
    const bool is_dependent = split->time || split->groups.code;
    const bool needs_folds = is_dependent && (is_fresh || names_dependence(settings));
    if (settings->folds != SIZE_MAX || (needs_folds && !split->has_folds))
        draw_folds(split, settings->folds);
}

static void warn_of_absent_classes(const Split *split, int set) {
    bool has[MOST_CLASSES] = {0}, is_used = false;
    for (size_t i = 0; i < split->table->rows; i++) {
        if (split->set[i] != set)
            continue;
        is_used = true;
        if (split->classes.code[i] != ABSENT)
            has[split->classes.code[i]] = true;
    }
    if (!is_used)
        return;
    const char *first = NULL;
    size_t absent = 0;
    for (size_t c = 0; c < split->classes.count; c++)
        if (!has[c] && absent++ == 0)
            first = split->classes.names[c];
    if (absent == 1)
        warn("class '%.80s' is missing from the %s rows", first, SET_NAMES[set]);
    else if (absent > 1)
        warn("class '%.80s' is missing from the %s rows, as are %zu more", first, SET_NAMES[set],
             absent - 1);
}

// Whether the train rows are no longer those that an earlier learner was fitted on.
static bool changes_train_rows(const Split *split, const Column *old) {
    for (size_t i = 0; i < split->table->rows; i++) {
        const bool was_train = !old || text_equals(cell(old, i), SET_NAMES[SET_TRAIN]);
        if (was_train != (split->set[i] == SET_TRAIN))
            return true;
    }
    return false;
}

static void put_sets(Table *table, const int *set) {
    const char **names = NEW(const char *, table->rows);
    for (size_t i = 0; i < table->rows; i++)
        names[i] = SET_NAMES[set[i]];
    table_adopt_texts(table, ".set", names);
}

static void put_folds(Table *table, const size_t *fold) {
    double *numbers = NEW(double, table->rows);
    for (size_t i = 0; i < table->rows; i++)
        numbers[i] = fold[i] ? (double)fold[i] : NAN;
    table_adopt_numbers(table, ".fold", numbers);
}

// Writes .by_time or .by_group, whichever was asked for, and drops the other.
static void put_dependence(Table *table, const Split *split, const Table *groups) {
    if (!groups) {
        double *rank = NEW(double, table->rows);
        for (size_t i = 0; i < table->rows; i++)
            rank[i] = (double)split->time[i] + 1;
        table_adopt_numbers(table, BY_TIME, rank);
    } else {
        table_put_copy(table, BY_GROUP, groups->columns[0]);
    }
    table_drop(table, groups ? BY_TIME : BY_GROUP);
}

void split_plan(const void *given, Table *head) {
    const SplitSettings *settings = given;
    column_need_text(table_find(head, ".set"));
    if (settings->stratify)
        column_need_text(table_find(head, ".y"));
    need_named(head, settings->group);
    need_named(head, settings->time);
    need_dependence(head);
}

void split_table(Table *table, const Table *list, const SplitSettings *settings) {
    const Column *old = table_find(table, ".set");
    const bool refines =
        settings->calib > 0 || settings->folds != SIZE_MAX || settings->sample != SIZE_MAX || list;
    const bool is_fresh = !old || settings->starts_afresh || !refines;
    Split split = split_start(table, is_fresh ? NULL : old, settings);
    divide(&split, list, settings, is_fresh);
    if (settings->stratify) {
        warn_of_absent_classes(&split, SET_TRAIN);
        warn_of_absent_classes(&split, SET_TEST);
        warn_of_absent_classes(&split, SET_CALIB);
    }
    // The groups may be in a column that is about to be replaced, such as .fold.
    Table *groups =
        settings->group.count > 0 ? column_view(sole_column(table, settings->group)) : NULL;
    if (!settings->keeps_predictions && changes_train_rows(&split, old) && drop_predictions(table))
        note_with(SPLIT_FIRST_OR_KEEP,
                  "dropped the predictions, which are stale if they were fitted on these rows");
    if (is_fresh && old)
        table_drop(table, ".fold");
    put_sets(table, split.set);
    if (split.has_folds)
        put_folds(table, split.fold);
    if (names_dependence(settings))
        put_dependence(table, &split, groups);
    if (groups)
        table_free(groups);
    split_free(&split);
}
