// Finds the cells of new rows that are unlike the train rows', and says so: in a column, and at the
// end in a warning for each of the user's columns.
#pragma once

#include "pipeline/imputation.h"
#include "pipeline/inputs.h"

#define CAUTION ".caution"

typedef struct {
    const Inputs *inputs;
    Cautions *cautions; // of each input, in all batches so far
    bool has_found;
} Inspection;

Inspection inspection_open(const Inputs *inputs);

// Hands the gaps of the imputation's table to it. Returns each row's cautions, as in
// area:missing,town:unseen, or NULL for a row that has none.
char **inspect(Inspection *inspection, Imputation *imputation);

// Takes those texts. The column is added to every batch from the first that needs it.
void put_cautions(Inspection *inspection, char **texts, Table *batch);

void inspection_close(Inspection *inspection);
