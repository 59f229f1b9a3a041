// New rows that have the features of a set of copies. Where copies were merged, no held-out row is
// like that, so what holds for the held-out rows says nothing of these.
#pragma once

#include "gp/auto/train_rows.h"

#define NO_SET SIZE_MAX

// For each row of places, the set that it lands on. Without `on_any`, only sets that recur count.
size_t *landing_sets(const TrainRows *train, const double *places, size_t rows, bool on_any);

// How far copies agree beyond what the features predict, from the held-out sets' scores. It is the
// variance between sets over that within them, for each unit of a set's weight, or 0.
double trust_in_copies(const TrainRows *train, RowList held_out, const double *scores);

// Draws one row's scores towards the targets of the set that it has landed on.
void draw_towards_set(const TrainRows *train, size_t set, double trust, double *scores);
