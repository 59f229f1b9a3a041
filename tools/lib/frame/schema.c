#include "frame/schema.h"

#include "base/memory.h"
#include "base/text.h"
#include "frame/prediction_names.h"
#include "frame/rows.h"
#include "table/cells.h"
#include "table/levels.h"

const char *const TASK_NAMES[] = {
    [TASK_CLASS] = "class", [TASK_REGRESS] = "regress", [TASK_COUNT] = "count", NULL};

void infer_columns(Column *const *columns, size_t count) {
    const Table *table = columns[0]->table;
    const Column *set = table_find(table, ".set");
    ValueCounts *counts = NEW(ValueCounts, count);
    for (size_t i = 0; i < table->rows; i++)
        if (set_of_row(set, i) == SET_TRAIN)
            for (size_t c = 0; c < count; c++)
                count_value(&counts[c], columns[c], i);
    for (size_t c = 0; c < count; c++)
        columns[c]->schema = (ColumnSchema){
            .kind = counts[c].texts > counts[c].numbers ? COLUMN_CATEGORY : COLUMN_NUMBER,
            .counts = counts[c]};
    FREE(counts);
}

// The schema is a cache, so filling it in does not count as changing a constant table.
const ColumnSchema *column_schema(const Column *column) {
    if (column->schema.kind != COLUMN_NUMBER && column->schema.kind != COLUMN_CATEGORY)
        infer_columns(&(Column *){(Column *)column}, 1);
    return &column->schema;
}

bool target_has_classes(ValueCounts counts) {
    return counts.texts > counts.numbers || counts.distinct + (counts.texts > 0) == 2;
}

ValueCounts target_value_counts(const Table *table, const size_t *rows, size_t count) {
    const Column *y = target_column(table);
    const ValueCounts all = column_schema(y)->counts;
    return count == all.numbers + all.texts ? all : count_values(y, rows, count);
}

void put_task(Table *table, const char *learner, int task) {
    char *name = prediction_name(learner, FIT_TASK);
    table_drop(table, name);
    if (task != TASK_BY_TARGET)
        table_put_constant(table, name, TASK_NAMES[task]);
    FREE(name);
}

int declared_task(const Table *table, const char *learner) {
    const Column *column = prediction_column(table, learner, FIT_TASK);
    if (!column || table->rows == 0)
        return TASK_BY_TARGET;
    for (size_t i = 1; i < table->rows; i++)
        if (!text_equals(cell(column, i), cell(column, 0)))
            fail_at_cell(column, i, "is not the one task that all rows must name");
    const size_t task = text_index(cell(column, 0), TASK_NAMES);
    if (!TASK_NAMES[task])
        fail_at_cell(column, 0, "is not class, regress or count");
    return (int)task;
}

void store_task(Archive *file, int *task) {
    bool is_named = !file->is_loading && *task != TASK_BY_TARGET;
    store_optional_flag(file, "names-task", &is_named);
    if (is_named)
        store_choice(file, "task", task, TASK_NAMES);
    else
        *task = TASK_BY_TARGET;
}

// Counts of 0 and 1 are not classes, if an earlier learner has said that they are counts.
bool is_classification(const Table *table, ValueCounts counts) {
    size_t named = 0;
    char **learners = named_learners(table, &named);
    bool has_classes = target_has_classes(counts);
    for (size_t k = 0; k <= named; k++)
        has_classes = has_classes && declared_task(table, learners[k]) != TASK_COUNT;
    texts_free(learners, named);
    return has_classes;
}

// A learner that states no task may be a classifier, and then the others' values serve as scores.
int blended_task(const Table *table, char *const *learners, size_t count, ValueCounts counts) {
    size_t of_counts = 0, of_values = 0;
    for (size_t k = 0; k < count; k++) {
        const int task = declared_task(table, learners[k]);
        of_counts += task == TASK_COUNT;
        of_values += task == TASK_COUNT || task == TASK_REGRESS;
    }
    if (of_counts == count)
        return TASK_COUNT;
    return target_has_classes(counts) && of_values == count ? TASK_REGRESS : TASK_BY_TARGET;
}

// The first few train rows settle most regressions, which spares a long table a pass.
static bool starts_with_three_values(const Column *y) {
    const Column *set = table_find(y->table, ".set");
    ValueCounts counts = {0};
    for (size_t i = 0; i < y->table->rows && counts.numbers + counts.texts < FEW_LEVELS; i++)
        if (set_of_row(set, i) == SET_TRAIN)
            count_value(&counts, y, i);
    return counts.distinct > 2 && counts.texts == 0;
}

// Whether a column or the target shows two classes. If the train rows have too few values to tell,
// all rows are asked, and one number alone is then a class if it is whole.
static bool has_two_classes(const Table *table) {
    if (table_find(table, ".class") || table_find(table, ".prob") ||
        table_find(table, POSITIVE_LABEL))
        return true;
    if (has_interval(table) || starts_with_three_values(target_column(table)))
        return false;
    const Column *y = target_column(table);
    ValueCounts counts = column_schema(y)->counts;
    if (counts.distinct < 2 && counts.texts == 0)
        counts = count_values(y, NULL, table->rows);
    return target_has_classes(counts) ||
           (counts.distinct == 1 && counts.values[0] == floor(counts.values[0]));
}

static bool has_negative_number(const Column *column) {
    double value = 0;
    for (size_t i = 0; i < column->table->rows; i++)
        if (cell_number(column, i, &value) && value < 0)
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
    if (!pred || count_levels(class) > 2)
        return true;
    if (table_find(table, ".prob") || table_find(table, POSITIVE_LABEL))
        return false;
    return count_levels(table_find(table, ".y")) > 2 || !has_negative_number(pred);
}

static int infer_kind(const Table *table, int stated) {
    if (stated == TASK_REGRESS || stated == TASK_COUNT)
        return PREDICTS_VALUES;
    if (has_many_classes(table))
        return PREDICTS_MANY_CLASSES;
    return stated == TASK_CLASS || has_two_classes(table) ? PREDICTS_TWO_CLASSES : PREDICTS_VALUES;
}

TaskSchema task_schema(const Table *table, int asked) {
    if (!table->task.is_known || table->task.asked != asked) {
        const int stated = asked == TASK_BY_TARGET ? declared_task(table, NULL) : asked;
        ((Table *)table)->task = (TaskSchema){
            .is_known = true, .asked = asked, .stated = stated, .kind = infer_kind(table, stated)};
    }
    return table->task;
}
