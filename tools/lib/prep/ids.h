// Telling a column that only names its rows from one that measures something.
#pragma once

#include "table/levels.h"

bool is_named_like_id(const char *name); // id, user_id, PassengerId

// `values` are in the rows' order, and come from `count` of the table's `all_rows`.
bool numbers_look_like_ids(const char *name, const double *values, const double *sorted,
                           size_t count, size_t all_rows);

// Of so many cells, none of them missing. A few levels are neither.
bool levels_are_mostly_unique(const Levels *levels, size_t cells); // under two cells a level
bool levels_hardly_repeat(const Levels *levels, size_t cells);     // nine cells in ten are alone

// Codes such as 1037-ABCDE or Patient 12, as against 12 kg or 05-Jan-2024.
bool levels_look_like_ids(const char *name, const Levels *levels);

// If the listed cells are codes that are padded with zeros, such as 01001, the first that is; else
// NULL. None of the cells is missing.
const char *padded_code_among(const Column *column, const size_t *rows, size_t count);

// If most of the listed cells are like $552, 12 kg or 08:29, the row of an example; else ABSENT.
size_t written_quantity_among(const Column *column, const size_t *rows, size_t count);
// The same of a whole column, if its levels are too many for categories and are no ids.
size_t quantity_among_levels(const Column *column, const Levels *levels);
