// Telling a column that only names its rows from one that measures something.
#pragma once

#include "table/levels.h"

// `values` are in the rows' order, and come from `count` of the table's `all_rows`.
bool numbers_look_like_ids(const char *name, const double *values, const double *sorted,
                           size_t count, size_t all_rows);

// Codes such as 1037-ABCDE or Patient 12, as against 12 kg or 05-Jan-2024.
bool levels_look_like_ids(const char *name, const Levels *levels);
