// Tests whether the test rows differ from the train rows. Rows drawn at random can do so only by
// chance, so they are not tested.
#include "base/memory.h"
#include "cli/pipe.h"
#include "frame/rows.h"
#include "numeric/array.h"
#include "study/phases/state.h"
#include "table/cells.h"

#define TRAIN_ROWS "stages/train-rows.tsv"
#define DRIFT "stages/drift.tsv"

static const double LEVEL = 0.01;

// The column that the rows were split by is left out, as it differs by design.
static void save_train_rows(const Study *study) {
    size_t count = 0, *rows = labeled_rows(study->split, SET_TRAIN, &count);
    Table *train = table_view(study->split, rows, count);
    if (study->key && *study->key->column->name != '.')
        table_drop(train, study->key->column->name);
    table_save(train, TRAIN_ROWS);
    table_free(train);
    FREE(rows);
}

void test_for_shift(Study *study) {
    study->shift.p = NAN;
    if (!study->key && !study->keeps_sets)
        return;
    save_train_rows(study);
    Words command = words_of("drift --against " TRAIN_ROWS);
    add_reading_options(study, &command);
    add_given(&command, "--seed");
    study->shift.error = step_try(command, (StudyStep){.in = HELD_OUT, .out = DRIFT});
    if (study->shift.error) {
        remove(DRIFT);
        return;
    }
    const Table *tests = pooled_table(read_table_file(DRIFT));
    double *size = column_numbers(table_find(tests, "statistic"), NULL, tests->rows, "");
    size_t *order = falling_order(size, tests->rows);
    study->shift.p = number_at(tests, "p", 0);
    study->shift.size = *size;
    study->shift.is_clear = study->shift.p <= LEVEL;
    for (const size_t *row = order; row < order + tests->rows; row++)
        if (*row > 0 && number_at(tests, "p", *row) <= LEVEL)
            words_add(&study->shift.columns, cell(tests->columns[0], *row));
    FREE(order);
    FREE(size);
}
