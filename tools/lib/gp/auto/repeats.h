// Replicates: the rows of a set of copies so large that new rows will land on it too. Those will be
// predicted with the set's help, so its own rows are left out one at a time, and not together.
#pragma once

#include "gp/auto/member.h"

// A repeat's own target, on the scale of the train rows' y.
double repeat_target(const TrainRows *train, const Repeat *repeat, size_t output);

// Predicts each repeat from all the user's other rows. The member is fitted for leave-out.
Predictive leave_repeats_out(const Member *member, const TrainRows *train);

// Some rows as the search takes them. A set that recurs is dealt into two halves, which predict
// each other, and so show how far a set should follow its own rows. The second halves come last.
typedef struct {
    size_t count, *rows;
    double *y, *weight, *shares; // the shares are for classes
} Halved;

Halved halve_recurring(const TrainRows *train, const size_t *rows, size_t count); // new arrays
