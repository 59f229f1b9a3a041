// Which stratum each row is in, by the text of one of its columns.
#pragma once

#include "frame/roles.h"
#include "stage/conformal/state.h"
#include "table/levels.h"

// The name under which the user's column is found, or that of its indicators.
char *strata_column(const Table *table, NameList by);

// The level of every row. Missing values are a level too.
Levels strata_levels(const Table *table, const char *column);

Stratum *new_stratum(Conformal *conformal,
                     const char *name); // after the others; the name is optional
size_t *strata_of_rows(const Conformal *conformal, const Table *table);
