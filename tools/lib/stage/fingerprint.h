// A few numbers for each column, by which two stages can tell whether they saw the same table.
#pragma once

#include "base/archive.h"
#include "table/table.h"

// A MinHash sketch (Broder 1997) of the features, a numeric target and the predictions, in the
// train rows. Each column keeps the least hashes of its distinct values, so a sample of the rows
// still agrees with the whole.
typedef struct {
    size_t count;
    char **names;
    double *hashes; // a row for each column, rising
} Fingerprint;      // zeroed, it agrees with any other

void fingerprint_plan(Table *head); // what a projected table must keep, beside its features
// `earlier` is NULL for a stage's input, and for its output is that of the input. It supplies the
// columns that a projected table has forgotten since.
Fingerprint fingerprint_of(const Table *table, const Fingerprint *earlier);
void fingerprint_store(Archive *file, const char *name, Fingerprint *print);
void fingerprint_free(Fingerprint *print);

// The name of a column that both have, but plainly with other values. NULL if there is none.
const char *fingerprint_clash(const Fingerprint *a, const Fingerprint *b);
