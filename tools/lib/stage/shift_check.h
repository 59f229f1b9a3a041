// Checks new rows for data set shift: features or labels unlike those that a learner was fitted on.
#pragma once

#include "stage/train_summary.h"
#include "table/table.h"

typedef struct ShiftCheck ShiftCheck;

// Without `checks_ranges`, it looks only at the features' spread and at the labels.
ShiftCheck *shift_check_new(const TrainSummary *summary, bool checks_ranges);
void shift_check_add(ShiftCheck *check, const Table *batch, const double *x);
// Warns of a shift, or fails where the scores could pass for those of the other class. Frees it.
void shift_check_close(ShiftCheck *check);
