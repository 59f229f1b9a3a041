// A column's levels, numbered alike on every rank.
#pragma once

#include "table/levels.h"

Levels pooled_levels(const Column *column, const size_t *rows, size_t count); // no cell is missing
