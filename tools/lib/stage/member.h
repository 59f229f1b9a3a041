// A named learner's columns, as a member of a blend.
#pragma once

#include "model/model.h"
#include "table/table.h"

// What a member gives beside a value, a score or a class.
enum { GIVES_NO_MORE, GIVES_SD, GIVES_PROB, GIVES_CLASS_PROB };
extern const char *const MEMBER_KINDS[];

int member_kind(const Table *table, const char *learner); // the learner must be there

// Keeps the listed train rows that the learner has predicted out of fold, and returns how many.
// Refuses a learner that was not cross-validated, or was fitted on other rows.
size_t keep_cross_validated(const Table *table, const char *learner, size_t *rows, size_t count);

// Each refuses a learner that was not fitted to the data's target, which is that of `rows`.
void check_member_task(const Table *table, const char *learner, size_t classes);
void check_member_direction(const Table *table, const char *learner, const Data *data,
                            const size_t *rows);

// Only the names' labels are used.
Prediction member_prediction(const Table *table, const char *learner, const Names *names);
Prediction member_held_out(const Table *table, const char *learner, const Names *names,
                           const size_t *rows, size_t count);
