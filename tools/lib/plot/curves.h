// For the figures that are drawn from predictions, or from the curve that score has made of them.
#pragma once

#include "eval/curves.h"
#include "plot/columns.h"

extern const Series SOLE_SERIES;

bool has_rows_to_score(const Table *table); // and so is no curve
double *curve_values(Figure *figure, const Curve *curve, size_t column);

const Column *curve_column(const Table *table, const char *name);
// Curves of several groups name the group in a column before their `first`.
const Series *curve_groups(Figure *figure, const Table *table, const char *first);
double *read_shares(Figure *figure, const Column *column, Rows rows);

typedef struct {
    size_t count;
    const double *expected, *observed, *low, *high;
} Shares;

// Joined points with their intervals. `key` is for a series that has no name.
void add_shares(Figure *figure, const Series *series, Shares shares, const char *key);
