// A table's class labels, and which of two is positive: the one that the user named (recoding.h),
// or else the one in .positive_label, or else the greater in the order of table/levels.h.
#pragma once

#include "model/model.h"
#include "table/levels.h"

static inline double target_sign(size_t level) {
    return level == 1 ? 1 : -1;
}

// As a Data holds them: signs for two classes, and class numbers for more.
double *class_targets(const Levels *levels, size_t rows);
double *signs_of_rows(const size_t *class_of_row, const size_t *rows, size_t count);

bool is_code(const char *label);        // 0 or 1
char *other_than(const char *positive); // a name for all other labels

// The labels of .y and .class. Of two, the second is positive. Unless a positive label is named,
// there may be any number of them, even none.
typedef struct {
    size_t count;
    char **names;
    size_t *actual, *decided; // each row's; ABSENT where it is missing, and NULL with no .class
} Classes;

Classes classes_of(const Table *table); // in all rows, and as they were before any recoding
// In the train and calib rows if those show two, and else in all. Recoded labels stay 0 and 1.
Classes fitted_classes(const Table *table);
void classes_free(Classes *classes);

// Fails unless there are two, naming the row at fault where it can.
void require_two_classes(const Table *table, const Classes *classes);

// The place among `names` of the target in each listed row, or ABSENT. It is indexed by table row.
size_t *class_numbers(const Table *table, const Names *names, const size_t *rows, size_t count);

// The target as it was in the user's table, which a model file keeps. Zeroed, it tells nothing.
typedef struct {
    char *name;
    Names names;    // its labels, if it may hold classes
    char *positive; // if it was recoded to 1 for that label
} TypedTarget;

// Of a table that has not been recoded. `name` and `positive` may be NULL.
TypedTarget typed_target_of(const Table *table, const char *name, const char *positive);
void typed_target_free(TypedTarget *target);
