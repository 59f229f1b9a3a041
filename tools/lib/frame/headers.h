// The columns that a model reads, under the names that a new table has for them.
#pragma once

#include "table/table.h"

// The column for each name, or NULL. A name that the table lacks finds a column that differs from
// it only in case, spaces or Unicode form, if there is just one, and it could be no other name.
Column **find_headers(const Table *table, char *const *names, size_t count);

// Gives those columns the model's names.
void match_headers(Table *table, char *const *names, size_t count);
