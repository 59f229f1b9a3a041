// The stack's error on each train row, as it would be on a new row like it. Where a row was not
// held out from every part, the leading GP's leave-one-out stands in for those that saw it.
#pragma once

#include "gp/auto/ensemble.h"
#include "model/auto/weighing.h"

// A row for one copy of each set, and then for each repeat. All is in the units of the train rows'
// y.
typedef struct {
    size_t count, *set;
    double *mean, *error, *weight;
    double *variance;  // the leader's, with its noise
    bool *is_held_out; // from every part, so that the error is the stack's own
} Errors;

// The stack's scores for rows that it was kept from.
typedef struct {
    const Validation *held;
    const double *stacked; // for each of those rows
    const double *trees;   // optional: for each set, NaN if no fold holds it out
    double trees_weight;
} HeldOutScores;

// The leader is fitted for leave-out. Of more than `most` sets or repeats, it takes a random
// sample, but always the validation's rows.
Errors errors_new(const Member *leader, const TrainRows *train, HeldOutScores scores, size_t most);
// For each of the user's rows, its place among errors that were not sampled.
size_t *errors_of_rows(const Errors *errors, const TrainRows *train);
void errors_free(Errors *errors);
