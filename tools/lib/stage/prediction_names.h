// Which columns are a learner's. Each has a role, such as pred or prob=LABEL, and is called .ROLE,
// or .NAME.ROLE if the learner has a name. A `learner` of NULL is the one without.
#pragma once

#include "table/table.h"

enum { LONGEST_LEARNER_NAME = 40 };

bool is_learner_name(const char *text); // letters, digits, _ and -

char *prediction_name(const char *learner, const char *role);
Column *prediction_column(const Table *table, const char *learner, const char *role); // or NULL
// What follows `start` in the role of one of the learner's columns. NULL for any other column.
const char *role_after(const Column *column, const char *learner, const char *start);

char **named_learners(const Table *table, size_t *count); // those with a .NAME.pred, in its order
void require_learner(const Table *table, const char *learner);
bool has_predictions(const Table *table); // of any learner

void drop_roles(Table *table, const char *learner, const char *start); // those that start so
bool drop_predictions(Table *table); // every learner's; returns whether there were any
void unname_learner(Table *table, const char *learner); // its columns replace .pred and the rest
