// The columns .q=LEVEL of the learner without a name.
#pragma once

#include "table/table.h"

typedef struct {
    size_t count;
    double *levels; // rising, and inside (0, 1)
    const Column **columns;
} QuantileColumns;

QuantileColumns quantile_columns(const Table *table); // there may be none
void quantile_columns_free(QuantileColumns *quantiles);

// For each listed row, a number for each level.
double *read_quantiles(const QuantileColumns *quantiles, const size_t *rows, size_t count);
