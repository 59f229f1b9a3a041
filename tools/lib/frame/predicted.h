// What a table's predictions are of, for the tools that follow a learner.
#pragma once

#include "frame/target.h"
#include "frame/task.h"

enum { PREDICTS_VALUES, PREDICTS_TWO_CLASSES, PREDICTS_MANY_CLASSES };

int predicted_task(const Table *table,
                   int task); // that, or else the learner's own, if it names one
int predicted_kind(const Table *table, int task);

// The labels of .y and .class in all rows. Of two, the second is the one that .pred and .prob are
// for: the recoder's, or else the one in .positive_label, or else the greater. Without a named one
// there may be any number, even none.
typedef struct {
    size_t count;
    char **names;
    size_t *actual, *decided; // each row's; ABSENT where it is missing, and NULL with no .class
} Classes;

Classes classes_of(const Table *table, const Recoder *recoder);
Classes fitted_classes(const Table *table); // of the train and calib rows, if those show two
void classes_free(Classes *classes);

// Fails unless there are two, naming the row at fault where it can.
void require_two_classes(const Table *table, const Classes *classes);
double *signs_of_rows(const size_t *class_of_row, const size_t *rows, size_t count);

char *other_than(const char *positive); // a name for all other labels
