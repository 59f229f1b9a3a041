// The calibration bounds of eval/bounds.h, on tables.
#pragma once

#include "eval/bounds.h"
#include "table/table.h"

typedef struct {
    int loss;
    bool is_inverse; // from a wanted excess 0–1 risk to the surrogate excess that guarantees it
    int set;         // of a summary, as rows_to_score takes it
} BoundSettings;

extern const BoundSettings BOUND_DEFAULTS;

bool holds_excess_risks(const Table *table); // in a column excess, rather than scores to audit

// Each gives .bound, and for the logistic loss .sqrt_bound.
Table *bound_list(const double *excess, size_t count, const BoundSettings *settings);
void bound_column(Table *table, const BoundSettings *settings);

// An audit holds the scores in .pred against the truth in .eta.
void audit_each_row(Table *table, const BoundSettings *settings); // adds regrets and their bounds
Table *audit_summary(const Table *table, const BoundSettings *settings);
