// Numbers as spreadsheets show them (1.234,5 €; $1,200; 12 %), respelled as plain decimals.
// A column changes only if every cell in it reads as a number in the same way.
#pragma once

#include "table/table.h"

enum { DECIMAL_AUTO, DECIMAL_POINT, DECIMAL_COMMA };

// With DECIMAL_AUTO, a column such as 1,234 follows the other columns, and fails if they do not
// settle it. `doubt_points` treats 1.234 in the same way. Columns whose names start with a dot,
// but for the target, stay as typed.
void respell_numbers(Table *table, int decimal, bool doubt_points);
