// How a new table departs from the one that a learner was fitted on.
#pragma once

#include "stage/train_summary.h"
#include "table/table.h"

typedef struct Departures Departures;

Departures *departures_new(const TrainSummary *summary);
Departures *
departures_of_spread(const TrainSummary *summary); // for a caller that checks the ranges
void departures_add(Departures *departures, const Table *batch, const double *x);
// Warns of them, or fails where the scores could pass for those of the other class. `positive` is
// the label that the target was recoded by, or NULL.
void departures_judge(const Departures *departures, const char *positive);
void departures_free(Departures *departures);
