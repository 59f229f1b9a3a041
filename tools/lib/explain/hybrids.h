// Predictions for rows that take some of the user's columns from a row that is being explained, and
// the rest from a row of the background. An exposure or offset is always the former's.
#pragma once

#include "frame/indicators.h"
#include "pipeline/predictor.h"

typedef struct {
    const Predictor *predictor;
    const Sources *sources; // of the background's columns
    const Column *class;    // of each row, if there are many classes
    Table *rows, *background;
    size_t *place; // among the rows' columns, of each of the background's
    // The hybrids that wait to be predicted:
    size_t count, capacity;
    size_t *row, *donor;
    bool *is_own; // for each hybrid and source
} Hybrids;

// Borrows all that it is given. The rows need not have the model's names for their columns.
Hybrids hybrids_new(const Predictor *predictor, const Table *rows, const Column *class,
                    const Table *background, const Sources *sources);
void hybrids_free(Hybrids *hybrids);

// Lists the sources in which a row and a donor differ, and returns how many those are.
size_t hybrids_differences(const Hybrids *hybrids, size_t row, size_t donor, size_t *sources);

// Adds a copy of the donor. The caller sets a flag for each source that is to be the row's instead.
bool *hybrids_add(Hybrids *hybrids, size_t row, size_t donor);

// Returns predict's .pred for each, or among many classes that of its row's class. None then waits.
double *hybrids_predict(Hybrids *hybrids);
