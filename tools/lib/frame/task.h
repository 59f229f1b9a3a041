// The task, as a learner leaves it in its column .fit_task. It writes one only where the target
// would mislead a later tool: for counts, and for two values that it fitted as numbers.
#pragma once

#include "base/archive.h"
#include "table/table.h"

enum { TASK_BY_TARGET = -1, TASK_CLASS, TASK_REGRESS, TASK_COUNT };
extern const char *const TASK_NAMES[];

// `learner` is a name, or NULL. TASK_BY_TARGET stands for no column.
void put_task(Table *table, const char *learner, int task);
int declared_task(const Table *table, const char *learner);
void store_task(Archive *file, int *task);

bool has_count_learner(const Table *table); // with a name or without
