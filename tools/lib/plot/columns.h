// A table's columns as a figure takes them. The figure owns every array that these return.
#pragma once

#include "plot/figure.h"

// A list of rows, as table.h has it.
typedef struct {
    size_t count, *at;
} Rows;

static inline Rows all_rows(const Table *table) {
    return (Rows){.count = table->rows};
}

Rows scored_rows(Figure *figure, const Table *table); // those that score would take
// All rows, unless a set was chosen, less those that lack a cell. `columns` ends with NULL.
Rows complete_rows(Figure *figure, const Table *table, const Column *const *columns);
Rows rows_with_cells(Rows rows, const Column *const *columns); // likewise, of listed rows
// Puts the rows in the order of their values, and returns the values in that order.
double *sort_rows(Figure *figure, Rows *rows, const double *values);

const Column *pred_of_quantities(const Table *table); // fails for a classifier's

// A missing cell is an error in the first, and a NaN in the second.
double *read_numbers(Figure *figure, const Column *column, Rows rows);
double *read_numbers_or_gaps(Figure *figure, const Column *column, Rows rows);
_Noreturn void fail_as_all_missing(const Column *column);

double *figure_array(Figure *figure, size_t count); // of zeros
double *positions(Figure *figure, size_t count);    // 0, 1, 2, ...

// Fills `features` and returns true if the table has exactly `count`.
bool find_features(const Table *table, const Column **features, size_t count);

// The rows of one line among several, which a column tells apart.
typedef struct {
    const char *name; // NULL if there is no such column
    size_t number;    // from 1
    Rows rows;
} Series;

// In the order of their first rows, and at most MOST_SERIES. The array ends with the number 0.
const Series *series_by(Figure *figure, const Table *table, const Column *column);

bool has_only_dates(const Column *column); // of ISO 8601, and gaps
bool is_continuous(const Column *column);  // it has only dates, or only numbers
