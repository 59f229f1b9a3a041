// What the scored rows' decisions cost, if a miss costs `ratio` times as much as a false alarm.
#pragma once

#include "eval/scored.h"

// A new array. `name` is what a message calls the table.
double *row_costs(const Scored *scored, double ratio, const char *name);
