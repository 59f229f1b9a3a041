// Conformal prediction for a value: the residuals, and the columns that follow from them.
#pragma once

#include "stage/conformal/state.h"
#include "stage/held_out.h"

// Settles what the residuals are measured from, and in what unit, and returns the held-out rows'.
Residuals held_out_residuals(Conformal *conformal, const Table *table, const HeldOut *held);

// The train rows that show how the residuals' quantiles follow the prediction. There may be none.
HeldOut shaping_rows(const Conformal *conformal, const Table *table);
Residuals residuals_of(const Conformal *conformal, int measure, const Table *table,
                       const HeldOut *rows);

double tail_level(const Conformal *conformal,
                  double side); // of the interval's low (−1) or high end

// The interval, and any quantiles and probability.
void put_values(const Conformal *conformal, const size_t *stratum_of_row, Table *table);
