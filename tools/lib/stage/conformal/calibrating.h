// Fits a conformal stage to a table's held-out rows: all together, and then each stratum apart.
#pragma once

#include "stage/conformal/state.h"
#include "table/table.h"

// The stage has its level, its quantiles, its limit and its column already. `task` is as
// task_schema takes it.
void calibrate_conformal(Conformal *conformal, const Table *table, int task, Report *report);
