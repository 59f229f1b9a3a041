// Whether new rows come from the same distribution as old ones, and which of them stand out.
#pragma once

#include "drift/options.h"

#define NOVELTY ".novelty"

// Where the new rows' target has become .y, the old rows' column of that name is not to be missed.
void drift_set_aside_target(Table *old, const RoleNames *roles);

// A new table of feature, statistic and p, whose first row is for all the columns together.
Table *drift_table(const Table *old, const Table *new, const DriftSettings *settings);

// Each new row's conformal p-value.
double *novelty_of(const Table *old, const Table *new, const DriftSettings *settings);
