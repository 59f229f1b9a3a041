// The columns that a model reads, under the names that a new table has for them.
#pragma once

#include "table/table.h"

typedef struct {
    size_t count;
    Column **columns;
    char **typed; // their names before
} Renaming;

// Gives each of the names that the table lacks to the one column that differs from it only in case,
// spaces or Unicode form, if there is just one, and it could be no other name.
Renaming match_headers(Table *table, char *const *names, size_t count);

void renaming_undo(const Renaming *renaming); // the columns must still be there
void renaming_free(Renaming *renaming);
