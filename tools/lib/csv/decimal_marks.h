// Columns of numbers as spreadsheets show them, rewritten as plain decimals.
// A column changes only if every cell in it reads as a number in the same way.
#pragma once

#include "table/table.h"

enum { DECIMAL_AUTO, DECIMAL_POINT, DECIMAL_COMMA };

// With DECIMAL_AUTO, a column such as 1,234 follows the other columns, and fails if they do not
// settle it. Where the file `suggests_commas`, so does 1.234; where it does not, 1,2 stays text if
// another column has decimal points. Columns whose names start with a dot, but for the target,
// stay as typed.
void normalize_numbers(Table *table, int decimal, bool suggests_commas);
