#include "base/memory.h"
#include "base/text.h"
#include "cli/pipe.h"
#include "cli/role_options.h"
#include "cli/tool.h"
#include "select/partition.h"
#include "table/cells.h"
#include "table/levels.h"

enum { GROUP_FOLDS = 5 };

static double test = 0.3, calib = 0;
static bool stratify, keeps_predictions;
static size_t fold_count = UNSET, sample = UNSET, seed = 0;
static const char *group_name, *sample_path;

static const Option OPTIONS[] = {
    {"test", "F", "the share of the rows to test on", .number = &test,
     .range = {0, 1, false, true}},
    {"calib", "F", "the share of all rows to take from train, for platt", .number = &calib,
     .range = {0, 1, false, true}},
    {"stratify", NULL, "keep the classes' shares in every part", .flag = &stratify},
    {"group", "NAME",
     "keep rows that share this column's value together, in sets and in folds; "
     "shares are then of groups",
     .text = &group_name},
    {"folds", "K", "number the train rows' folds in .fold (default none, or 5 with --group)",
     .count = &fold_count, .range = BETWEEN(2, 1e6)},
    {"sample", "N", "keep at most this many train rows, and mark the others spare",
     .count = &sample, .range = BETWEEN(1, 1e15)},
    {"sample-rows", "FILE",
     "keep the train rows in this table's column row, counted from 1, with "
     "the folds in its column fold",
     .text = &sample_path},
    {"keep-predictions", NULL,
     "keep .pred and its kin, which must come from a model that was fitted on other rows",
     .flag = &keeps_predictions},
    {"seed", "N", "of the draw", .count = &seed, .range = SEEDS},
    {0}};

static Tool tool = {
    .name = "split",
    .summary = "mark rows as train, test, calib or spare",
    .description =
        "Writes .set, and .fold if asked. The test rows are those of scikit-learn's "
        "train_test_split for the same seed and share, except where its rounding adds a row, as at "
        "0.07 of 100. On a table that has .set already, --calib, "
        "--folds, --sample and --sample-rows divide only its train rows, unless --test is given "
        "too.",
    .example = "kp synth moons | kp split --test 0.2 --stratify --folds 5",
    .groups = {OPTIONS}};

typedef struct {
    const Table *table;
    Random *random;
    Levels classes, groups; // either may be empty
    int *set;
    size_t *fold; // from 1; 0 for none
} Split;

// What is drawn: the train rows, or their groups, in rising order.
typedef struct {
    size_t count, strata;
    size_t *of_row;         // ABSENT for a row that is not train
    size_t *stratum, *size; // NULL unless stratified; NULL unless grouped
} Units;

// A group's class is its majority's, if it has one (Boyer and Moore's vote).
static void find_strata(const Split *split, Units *units) {
    size_t *lead = NEW(size_t, units->count);
    units->strata = split->classes.count + 1; // the last is for rows with no target
    units->stratum = NEW(size_t, units->count);
    for (size_t i = 0; i < split->table->rows; i++) {
        const size_t unit = units->of_row[i],
                     class = min_size(split->classes.code[i], split->classes.count);
        if (unit == ABSENT)
            continue;
        if (lead[unit] == 0)
            units->stratum[unit] = class;
        lead[unit] = units->stratum[unit] == class ? lead[unit] + 1 : lead[unit] - 1;
    }
    free(lead);
}

static Units train_units(const Split *split, bool by_group) {
    const size_t rows = split->table->rows, *group = by_group ? split->groups.code : NULL;
    Units units = {.of_row = NEW(size_t, rows), .size = group ? NEW(size_t, rows) : NULL};
    size_t *members = NEW(size_t, rows), *number = NEW(size_t, rows);
    for (size_t i = 0; i < rows; i++)
        members[group ? group[i] : i] += split->set[i] == SET_TRAIN;
    for (size_t k = 0; k < rows; k++) {
        number[k] = units.count;
        if (group)
            units.size[units.count] = members[k];
        units.count += members[k] > 0;
    }
    for (size_t i = 0; i < rows; i++)
        units.of_row[i] = split->set[i] == SET_TRAIN ? number[group ? group[i] : i] : ABSENT;
    if (split->classes.code)
        find_strata(split, &units);
    free(members);
    free(number);
    return units;
}

static void units_free(Units *units) {
    free(units->of_row);
    free(units->stratum);
    free(units->size);
}

// Moves some train rows to `set`: that share of all the units, or for spare all but the sample.
static void take(const Split *split, int set, double share) {
    Units units = train_units(split, set != SET_SPARE);
    const size_t wanted = set == SET_SPARE ? units.count - min_size(sample, units.count)
                                           : partition_size(share, group_name ? split->groups.count
                                                                              : split->table->rows);
    if (wanted >= units.count)
        fail("taking %zu of the %zu %s for %s leaves none to train on", wanted, units.count,
             group_name ? "groups" : "rows", SET_NAMES[set]);
    bool *chosen =
        partition_choose(split->random, units.stratum, units.strata, units.count, wanted);
    for (size_t i = 0; i < split->table->rows; i++)
        if (units.of_row[i] != ABSENT && chosen[units.of_row[i]])
            split->set[i] = set;
    free(chosen);
    units_free(&units);
}

static void draw_folds(const Split *split, size_t count) {
    Units units = train_units(split, true);
    if (count > units.count)
        fail("%zu folds need as many train %s, and there are %zu", count,
             group_name ? "groups" : "rows", units.count);
    size_t *fold =
        partition_folds(split->random, units.stratum, units.strata, units.size, units.count, count);
    for (size_t i = 0; i < split->table->rows; i++)
        split->fold[i] = units.of_row[i] == ABSENT ? 0 : fold[units.of_row[i]] + 1;
    free(fold);
    units_free(&units);
}

static size_t listed_number(const Table *list, const Column *column, size_t k, size_t most) {
    double *value = column_numbers(list, column, &k, 1, "see the --sample-rows file");
    if (*value < 1 || *value > (double)most || *value != floor(*value))
        fail_at_cell(list, column, k,
                     text_format("in %s is not a whole number from 1 to %zu", sample_path, most));
    const size_t number = (size_t)*value;
    free(value);
    return number;
}

// Returns whether the list gave folds.
static bool keep_listed_rows(const Split *split) {
    const size_t rows = split->table->rows;
    Table *list = read_table_file(sample_path);
    const Column *row = table_require(list, "row", "--sample-rows"),
                 *fold = table_find(list, "fold");
    for (size_t i = 0; i < rows; i++)
        split->set[i] = split->set[i] == SET_TRAIN ? SET_SPARE : split->set[i];
    for (size_t k = 0; k < list->rows; k++) {
        const size_t i = listed_number(list, row, k, rows) - 1;
        if (split->set[i] != SET_SPARE)
            fail_at_cell(list, row, k,
                         text_format("in %s is %s", sample_path,
                                     split->set[i] == SET_TRAIN ? "listed twice"
                                                                : "not a train row of this split"));
        split->set[i] = SET_TRAIN;
        split->fold[i] = fold ? listed_number(list, fold, k, rows) : 0;
    }
    const bool has_folds = fold != NULL;
    table_free(list);
    return has_folds;
}

static void warn_of_absent_classes(const Split *split) {
    bool has[SET_ALL][MOST_CLASSES + 1] = {0}, is_used[SET_ALL] = {0};
    for (size_t i = 0; i < split->table->rows; i++)
        is_used[split->set[i]] =
            has[split->set[i]][min_size(split->classes.code[i], MOST_CLASSES)] = true;
    for (int set = 0; set < SET_SPARE; set++) {
        size_t first = 0, absent = 0;
        for (size_t c = 0; c < split->classes.count; c++)
            if (is_used[set] && !has[set][c] && absent++ == 0)
                first = c;
        if (absent == 1)
            warn("class '%.80s' is missing from the %s rows", split->classes.names[first],
                 SET_NAMES[set]);
        else if (absent > 1)
            warn("class '%.80s' is missing from the %s rows, as are %zu more",
                 split->classes.names[first], SET_NAMES[set], absent - 1);
    }
}

// Whether the train rows are no longer those that an earlier learner was fitted on.
static bool changes_train_rows(const Split *split, const Column *old) {
    for (size_t i = 0; i < split->table->rows; i++)
        if ((split->set[i] == SET_TRAIN) !=
            (!old || text_equals(cell(old, i), SET_NAMES[SET_TRAIN])))
            return true;
    return false;
}

static void read_classes_and_groups(Split *split) {
    const Table *table = split->table;
    if (stratify) {
        split->classes = column_levels(target_column(table), NULL, table->rows);
        levels_check_labels(&split->classes);
    }
    if (!group_name)
        return;
    const Column *column = named_column(table, group_name, "--group");
    split->groups = column_levels(column, NULL, table->rows);
    for (size_t i = 0; i < table->rows; i++)
        if (split->groups.code[i] == ABSENT)
            fail_at_cell(table, column, i, "is a missing value; every row needs a group");
    if (column->name[0] != '.')
        note("column '%.200s' is still a feature; --ignore leaves it out", column->name);
}

// Returns whether it set the folds.
static bool divide(const Split *split, bool is_fresh) {
    if (is_fresh && test > 0)
        take(split, SET_TEST, test);
    if (calib > 0)
        take(split, SET_CALIB, calib);
    if (sample != UNSET)
        take(split, SET_SPARE, 0);
    const bool has_folds = sample_path && keep_listed_rows(split);
    // Without a .fold column, a learner's own folds would cut through the groups.
    if (fold_count == UNSET && group_name && is_fresh && !has_folds) {
        Units units = train_units(split, true);
        fold_count = units.count > 1 ? min_size(GROUP_FOLDS, units.count) : UNSET;
        units_free(&units);
    }
    if (fold_count != UNSET)
        draw_folds(split, fold_count);
    return has_folds || fold_count != UNSET;
}

static void write_columns(Table *table, const Split *split, bool has_folds) {
    const char **sets = NEW(const char *, table->rows);
    double *folds = has_folds ? NEW(double, table->rows) : NULL;
    for (size_t i = 0; i < table->rows; i++) {
        sets[i] = SET_NAMES[split->set[i]];
        if (folds)
            folds[i] = split->fold[i] ? (double)split->fold[i] : NAN;
    }
    table_put_texts(table, ".set", sets);
    if (folds)
        table_put_numbers(table, ".fold", folds);
}

int main(int argc, char **argv) {
    tool_start(&tool, argc, argv);
    options_exclude("sample", "sample-rows");
    Table *table = pipe_read();
    const Column *old = table_find(table, ".set");
    const bool refines = calib > 0 || fold_count != UNSET || sample != UNSET || sample_path;
    const bool is_fresh = !old || option_given("test") || !refines;
    Split split = {table, random_new(seed), .set = NEW(int, table->rows),
                   .fold = NEW(size_t, table->rows)};
    for (size_t i = 0; i < table->rows; i++)
        split.set[i] = set_of_row(table, is_fresh ? NULL : old, i);
    read_classes_and_groups(&split);
    const bool has_folds = divide(&split, is_fresh);
    if (split.classes.code)
        warn_of_absent_classes(&split);
    if (!keeps_predictions && changes_train_rows(&split, old) && drop_predictions(table))
        note("dropped the predictions, which are stale if they were fitted on these rows; run "
             "split before the learner, or else give --keep-predictions");
    if (is_fresh && old)
        table_drop(table, ".fold");
    write_columns(table, &split, has_folds);
    pipe_write(table);
    random_free(split.random);
    levels_free(&split.classes);
    levels_free(&split.groups);
    free(split.set);
    free(split.fold);
    return tool_finish();
}
