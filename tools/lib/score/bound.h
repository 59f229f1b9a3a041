// The calibration bounds of eval/bounds.h, on tables.
#pragma once

#include "eval/bounds.h"
#include "table/table.h"

typedef struct {
    int loss;
    bool is_inverse; // from a wanted excess 0–1 risk to the surrogate excess that guarantees it
    bool by_row;     // an audit adds each row's regrets, instead of summing them up
    int set;         // of a summary, as rows_to_score takes it
} BoundSettings;

extern const BoundSettings BOUND_DEFAULTS;

// A table of the excesses and their .bound, and for the logistic loss .sqrt_bound.
Table *bound_list(const double *excess, size_t count, const BoundSettings *settings);

// A table with a column excess gains the same. Any other is audited: the scores in .pred are held
// against the truth in .eta, and unless that is by row, the summary takes the table's place.
void bound_table(Table *table, const BoundSettings *settings);
