// Which columns are a learner's. Each has a role, such as pred or prob=LABEL, and is called .ROLE,
// or .NAME.ROLE if the learner has a name. A `learner` of NULL is the one without.
#pragma once

#include "table/table.h"

enum { LONGEST_LEARNER_NAME = 40 };

// The column in which predict says which of two labels .pred and .prob are for.
#define POSITIVE_LABEL ".positive_label"

// Two roles in which a stage tells later ones what it did: see schema.h and held_out.h.
#define FIT_TASK "fit_task"
#define CALIB_HALF "calib_half"

#define PROB_ABOVE "prob_above" // the role of the chance that a value exceeds a limit

// The roles that explain .pred: where it starts, and what each of the user's columns adds.
#define BASE "base"
#define WHY "why="

bool is_learner_name(const char *text); // letters, digits, _ and -

char *prediction_name(const char *learner, const char *role);
Column *prediction_column(const Table *table, const char *learner, const char *role); // or NULL
// What follows `start` in the role of one of the learner's columns. NULL for any other column.
const char *role_after(const Column *column, const char *learner, const char *start);
bool has_role(const Table *table, const char *learner, const char *start);

// Whether .low and .high follow .pred. Before it they are a user's own, such as a day's prices.
bool has_interval(const Table *table);

// Those with a .NAME.pred, in its order. An uncounted NULL follows, for the learner without a name.
char **named_learners(const Table *table, size_t *count);
void require_learner(const Table *table, const char *learner);
bool has_predictions(const Table *table);  // of any learner
bool is_prediction_name(const char *name); // .ROLE or .NAME.ROLE
bool is_prediction(const Table *table, const Column *column);

void drop_roles(Table *table, const char *learner, const char *start); // those that start so
void drop_decisions(Table *table);                                     // all that conformal writes
void drop_reasons(Table *table);                                       // when .pred changes
bool drop_predictions(Table *table); // every learner's; returns whether there were any
void unname_learner(Table *table, const char *learner); // its columns replace .pred and the rest
void promote_out_of_fold(Table *table, bool has_many_classes); // likewise the .cv columns
