// From a table to the arrays that a learner is fitted on.
#pragma once

#include "cli/learner.h"

extern const Option SIGNED_OPTIONS[], WEIGHT_OPTIONS[];

typedef struct {
    Data data;
    size_t *rows;       // of the table, for each of the data's
    double *x;          // the features of all the table's rows
    size_t label_count; // the schema's classes, or 2 for signed regression
} Training;

// Takes the train rows that have a target and a positive weight, and fills the schema.
Training training_of(const Table *table, Task task, Schema *schema);
