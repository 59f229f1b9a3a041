// The columns that may tell when each row was recorded.
#pragma once

#include "study/suspect.h"

// The times may be NaN. In a table that is in their order, such a row has the time of the one
// above.
Suspect clock_of(const Column *column, const double *times, size_t rows);

// Each fills in the suspect if it says yes. The first goes by the column's dates or its name, and
// joins a year with its month and day. The second takes any number that the rows are sorted by.
bool may_be_clock(const Table *source, size_t place, Suspect *clock);
bool may_count_time(const Table *source, const Column *column, Suspect *clock);
