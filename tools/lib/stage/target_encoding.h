// Target encoding, from a table's train rows to the arrays of data/target_means.h and back.
#pragma once

#include "stage/encoder.h"

typedef struct {
    NameList weight; // a column, or none
    int task;        // TASK_CLASS, TASK_REGRESS or TASK_BY_TARGET
    size_t seed;     // of the folds
} TargetEncodingSettings;

// Gives each category of a fitted encoder its target means. Returns their columns for this table,
// in which each row that was fitted has the means of other folds.
Table *fit_target_means(const Encoder *encoder, const TargetEncodingSettings *settings,
                        const Table *table);
