// What a partition draws: single rows, or groups of rows that must stay together.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t count, strata;
    size_t *of_row;  // ABSENT for a row that takes no part
    size_t *size;    // in rows; NULL unless grouped
    size_t *stratum; // NULL unless stratified
} Units;

// Numbers the units in rising order. `group` is NULL, or has a number below `rows` for each row.
// Without `takes_part`, all rows do.
Units units_of(const bool *takes_part, const size_t *group, size_t rows);

// A unit's stratum is the class of most of its rows. Rows whose class is ABSENT form the last.
void units_stratify(Units *units, const size_t *class, size_t classes, size_t rows);

void units_free(Units *units);
