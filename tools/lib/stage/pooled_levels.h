// A column's levels, numbered alike in every part of the data.
#pragma once

#include "data/data.h"
#include "table/levels.h"

// No cell may be missing.
Levels pooled_levels(const Data *data, const Column *column, const size_t *rows, size_t count);
