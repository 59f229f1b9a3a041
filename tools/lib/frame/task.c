#include "frame/task.h"

#include "base/memory.h"
#include "base/text.h"
#include "frame/prediction_names.h"
#include "table/cells.h"

const char *const TASK_NAMES[] = {
    [TASK_CLASS] = "class", [TASK_REGRESS] = "regress", [TASK_COUNT] = "count", NULL};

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
            fail_at_cell(table, column, i, "is not the one task that all rows must name");
    for (int task = 0; TASK_NAMES[task]; task++)
        if (text_equals(cell(column, 0), TASK_NAMES[task]))
            return task;
    fail_at_cell(table, column, 0, "is not class, regress or count");
}

void store_task(Archive *file, int *task) {
    bool is_named = !file->is_loading && *task != TASK_BY_TARGET;
    store_optional_flag(file, "names-task", &is_named);
    if (is_named)
        store_choice(file, "task", task, TASK_NAMES);
    else
        *task = TASK_BY_TARGET;
}

bool has_count_learner(const Table *table) {
    size_t count = 0;
    char **names = named_learners(table, &count);
    bool has_counts = declared_task(table, NULL) == TASK_COUNT;
    for (size_t k = 0; k < count; k++)
        has_counts = has_counts || declared_task(table, names[k]) == TASK_COUNT;
    texts_free(names, count);
    return has_counts;
}
