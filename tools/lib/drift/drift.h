// Whether new rows come from the same distribution as old ones, and which of them stand out.
#pragma once

#include "drift/options.h"

#define NOVELTY ".novelty"

// A new table of feature, statistic and p, whose first row is for all the columns together.
Table *drift_table(const Table *old, const Table *new, const DriftSettings *settings);

// Each new row's conformal p-value.
double *novelty_of(const Table *old, const Table *new, const DriftSettings *settings);
