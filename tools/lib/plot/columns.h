// A table's columns as a figure takes them.
#pragma once

#include "plot/settings.h"

// The listed rows, or all if `rows` is NULL. A missing cell is an error, or in the second a NaN.
double *drawn_numbers(const Column *column, const size_t *rows, size_t count);
double *drawn_numbers_or_gaps(const Column *column, const size_t *rows, size_t count);
_Noreturn void fail_as_all_missing(const Column *column);

// The rows that `score` would take.
size_t *judged_rows(const Table *table, const PlotSettings *settings, size_t *count);
// All rows, unless a set was chosen, less those that lack a cell of `columns`, which ends with
// NULL.
size_t *complete_rows(const Table *table, const PlotSettings *settings,
                      const Column *const *columns, size_t *count);

// Fills `features` and returns true if the table has exactly `count`.
bool find_features(const Table *table, const Column **features, size_t count);

double *places(size_t count); // 0, 1, 2, ...

// The rows of one line among several, told apart by a column.
typedef struct {
    const char *name; // NULL if there is no such column
    size_t number;    // from 1
    size_t count, *rows;
} Series;

// In the order of their first rows, and at most MOST_SERIES. One with no rows ends the array.
Series *series_by(const Table *table, const Column *column);
void series_free(Series *series);

bool has_only_dates(const Table *table, const Column *values); // of ISO 8601, and gaps
bool has_axis(const Table *table, const Column *values);       // they are dates or numbers
