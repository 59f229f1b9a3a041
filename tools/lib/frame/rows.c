#include "frame/rows.h"

#include "base/memory.h"
#include "base/text.h"
#include "table/cells.h"

const char *const SET_NAMES[] = {"train", "test", "calib", "spare", "all", NULL};

int set_of_row(const Column *set, size_t row) {
    if (!set)
        return SET_TRAIN;
    const int k = (int)text_index(cell(set, row), SET_NAMES);
    if (k >= SET_ALL)
        fail_at_cell(set, row, "is not train, test, calib or spare");
    return k;
}

size_t *rows_in_set(const Table *table, int set, size_t *count) {
    const Column *column = table_find(table, ".set");
    size_t *rows = NEW(size_t, table->rows);
    *count = 0;
    for (size_t i = 0; i < table->rows; i++)
        if (set_of_row(column, i) == set || set == SET_ALL)
            rows[(*count)++] = i;
    return rows;
}

size_t *train_rows(const Table *table, size_t *count) {
    size_t *rows = rows_in_set(table, SET_TRAIN, count);
    if (*count == 0)
        fail("the table has no train rows");
    return rows;
}

size_t *labeled_rows(const Table *table, int set, size_t *count) {
    size_t *rows = rows_in_set(table, set, count);
    *count = keep_present(target_column(table), rows, *count);
    return rows;
}

int set_to_score(const Table *table, int set) {
    if (set != SET_NOT_CHOSEN)
        return set;
    return table_find(table, ".set") ? SET_TEST : SET_ALL;
}

size_t *rows_to_score(const Table *table, int set, size_t *count) {
    set = set_to_score(table, set);
    size_t *rows = rows_in_set(table, set, count);
    if (*count == 0)
        fail_with(CHOOSE_ANOTHER_SET, "the table has no %s rows", SET_NAMES[set]);
    return rows;
}

// A .cv shows that a learner was fitted on this very table.
void warn_if_in_sample(const Table *table, int set) {
    if (table_find(table, ".set"))
        return;
    if (table_find(table, ".cv"))
        warn_with(SPLIT_FIRST, "the table has no column '.set', so these are the rows that were "
                               "fitted, and the scores are in-sample");
    else if (set == SET_NOT_CHOSEN)
        note_with(CONFIRM_ALL_ROWS, "with no column '.set' every row is scored, which is in-sample "
                                    "unless the model was fitted on other rows");
}

void check_labeled(size_t labeled, size_t all, const char *verb) {
    const size_t missing = all - labeled;
    if (labeled == 0)
        fail("no row can be %s: there is none, or none has a target", verb);
    if (missing > 0)
        warn("%zu %s no target and %s not %s", missing, missing == 1 ? "row has" : "rows have",
             missing == 1 ? "is" : "are", verb);
}

size_t keep_labeled(const Table *table, size_t *rows, size_t count, const char *verb) {
    const size_t kept = keep_present(target_column(table), rows, count);
    check_labeled(kept, count, verb);
    return kept;
}
