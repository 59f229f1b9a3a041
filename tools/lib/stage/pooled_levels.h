// A column's levels, numbered alike on every rank.
#pragma once

#include "numeric/team.h"
#include "table/levels.h"

Levels pooled_levels(const Team *team, const Column *column, const size_t *rows,
                     size_t count); // no cell is missing
