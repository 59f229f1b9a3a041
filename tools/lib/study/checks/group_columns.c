// The columns that may tell which rows are of one individual, or of one place or kind.
#include "base/memory.h"
#include "numeric/array.h"
#include "study/checks/column_names.h"
#include "study/checks/split_keys.h"

enum {
    FEWEST_NAMED_RUNS = 5,
    FEWEST_RUNS = 8,
    SMALLEST_UNNAMED_GROUPS = 3, // in rows, on average
    FEWEST_NAMED_GROUPS = 10,
    FEWEST_GROUPS = 20,
    MANY_GROUPS = 50,
};
static const double FEW = 0.1, SOME = 0.2, MANY = 0.4; // shares of the rows, or of the groups

SplitKey group_key(const ParsedColumn *column) {
    SplitKey key = split_key_new(column);
    Levels levels = column_levels(column->column, NULL, column->rows);
    size_t runs = 0;
    for (size_t i = 0; i < column->rows; i++) {
        key.code[i] = levels.code[i] == ABSENT ? levels.count + key.missing++ : levels.code[i];
        runs += i == 0 || key.code[i] != key.code[i - 1];
    }
    key.count = levels.count + key.missing;
    key.is_contiguous = (double)runs <= (1 + FEW) * (double)key.count;
    levels_free(&levels);
    return key;
}

typedef struct {
    double singletons; // the share of the groups that have one row
    double largest;    // the share of the rows that one group has
} GroupSizes;

static GroupSizes group_sizes(const SplitKey *key, size_t rows) {
    double *size = level_counts(&(Levels){.count = key->count, .code = key->code}, rows), ones = 0;
    for (size_t g = 0; g < key->count; g++)
        ones += size[g] == 1;
    const GroupSizes sizes = {.singletons = ones / (double)key->count,
                              .largest = largest(size, key->count) / (double)rows};
    FREE(size);
    return sizes;
}

// Measurements that repeat by chance leave many singletons, and lie on an even grid. Ids are either
// serial numbers, or codes that were drawn from a wide range.
static bool repeat_as_ids(const SplitKey *key, const ParsedColumn *column, double singletons) {
    const SequenceStats *stats = &column->stats;
    const double rows = (double)column->rows, rows_alone = singletons * (double)key->count / rows;
    const bool are_serial =
        is_dense(stats) && SMALLEST_UNNAMED_GROUPS * stats->distinct <= column->rows;
    const bool are_scattered = (double)stats->evenly_spaced <= SOME * (double)stats->distinct;
    return (are_serial && (double)key->missing <= FEW * rows) || singletons <= FEW ||
           (are_scattered && rows_alone <= (stats->are_integers ? MANY : FEW));
}

// New rows will come from the same few towns, but from other patients. So an id needs many values,
// or contiguous rows, or the name of an individual.
static bool passes_for_id(const SplitKey *key, const ParsedColumn *column) {
    const size_t count = key->count - key->missing;
    const bool are_small = count * count >= column->rows; // there are more groups than rows in one
    if (names_a_category(key->name))
        return false;
    if (names_an_individual(key->name))
        return count >= (key->is_contiguous || names_a_person(key->name) ? FEWEST_NAMED_RUNS
                                                                         : FEWEST_NAMED_GROUPS);
    if (key->is_contiguous)
        return count >= (are_small ? FEWEST_RUNS : FEWEST_GROUPS);
    const GroupSizes sizes = group_sizes(key, column->rows);
    return count >= (are_small ? FEWEST_GROUPS : MANY_GROUPS) && sizes.largest <= FEW &&
           (key->is_evident || repeat_as_ids(key, column, sizes.singletons));
}

// Only the user knows whether new rows will bring new values of these.
static bool passes_for_category(const SplitKey *key, size_t rows) {
    const size_t count = key->count - key->missing;
    if (names_an_individual(key->name))
        return count >= FEWEST_NAMED_RUNS;
    if (names_a_category(key->name))
        return count >= FEWEST_NAMED_GROUPS && !key->has_fractions;
    return key->is_evident && count >= FEWEST_NAMED_GROUPS &&
           group_sizes(key, rows).largest <= SOME;
}

bool find_group_key(const ParsedColumn *column, SplitKey *key) {
    *key = group_key(column);
    key->is_evident = names_an_individual(key->name) || column->contents == HOLDS_TEXT;
    key->is_sorted = is_monotone(&column->stats);
    key->has_fractions = !key->is_evident && !column->stats.are_integers;
    const bool repeats = (double)key->count <= (1 - FEW) * (double)column->rows &&
                         (double)key->missing <= MANY * (double)column->rows;
    if (repeats && passes_for_id(key, column))
        return true;
    key->is_category = repeats && passes_for_category(key, column->rows);
    key->is_evident = false;
    if (!key->is_category)
        FREE(key->code);
    return key->is_category;
}
