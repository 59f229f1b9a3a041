// Infers a table's schema (table/schema.h): the kind of each column, and the task. Every tool asks
// here. Only the train rows count, so that no test row can change a fit.
#pragma once

#include "base/archive.h"
#include "table/table.h"

// A column is a category if it is mostly text. indicators.h tells which numbers are indicators.
const ColumnSchema *column_schema(const Column *column);
void infer_columns(Column *const *columns, size_t count); // the same for many, in one pass

// A target holds classes if it is mostly text, or has two values.
bool target_has_classes(ValueCounts counts);
// The target's counts in some of the train rows, each of which has one.
ValueCounts target_value_counts(const Table *table, const size_t *rows, size_t count);

enum { TASK_BY_TARGET = -1, TASK_CLASS, TASK_REGRESS, TASK_COUNT };
extern const char *const TASK_NAMES[];

// A learner states its task in the column .fit_task, but only where the target would mislead a
// later tool: for counts, and for two values that it fitted as numbers. TASK_BY_TARGET stands for
// no such column. `learner` is a name, or NULL.
void put_task(Table *table, const char *learner, int task);
int declared_task(const Table *table, const char *learner);
void store_task(Archive *file, int *task);

// Whether a learner that can take either task is to classify a target with those counts.
bool is_classification(const Table *table, ValueCounts counts);
// The task that a blend of those learners states.
int blended_task(const Table *table, char *const *learners, size_t count, ValueCounts counts);

enum { PREDICTS_VALUES, PREDICTS_TWO_CLASSES, PREDICTS_MANY_CLASSES };

// For the tools that follow a learner. `asked` is the task that the user named, or TASK_BY_TARGET.
TaskSchema task_schema(const Table *table, int asked);

static inline int predicted_kind(const Table *table, int asked) {
    return task_schema(table, asked).kind;
}
