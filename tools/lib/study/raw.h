// The user's columns as numbers, before anything is encoded. No cell is refused here.
#pragma once

#include "study/quick.h"
#include "table/table.h"

typedef enum { OF_NUMBERS, OF_DATES, OF_TEXT } Contents; // in most of a column's cells

Contents contents_of(const Column *column, const size_t *rows, size_t count);

// Numbers, or the moments of dates. NaN for any other cell.
double *raw_values(const Column *column, const size_t *rows, size_t count, Contents contents);

// The listed rows of a table that has been split, with the columns that encode would use. `kind` is
// as predicted_kind gives it, and `scale` is settled.
QuickData quick_data_of(const Table *split, const size_t *rows, size_t count, int kind, int scale);
// Adds a date's hour, weekday and month, each where the rows go through several turns of it.
// Returns whether there is any.
bool add_seasons(QuickData *data, const char *date);
QuickFeature *quick_feature(const QuickData *data, const char *name); // or NULL
