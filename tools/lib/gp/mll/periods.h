// The periods that a column's periodogram suggests.
#pragma once

#include "data/data.h"
#include "numeric/random.h"

enum { MOST_PERIODS = 4 };

// Writes the likeliest first, and returns how many there are, which is at least one.
size_t find_periods(const Data *data, size_t column, Random *random, double periods[MOST_PERIODS]);
