// Platt scaling: P = 1/(1 + exp(A·f + B)), fitted against the smoothed targets
// (N₊ + 1)/(N₊ + 2) and 1/(N₋ + 2) (Platt 1999).
#pragma once

#include "base/archive.h"
#include "base/status.h"
#include "data/data.h"

// Held as A·(f − center) + b, so that the scores' origin does not matter.
typedef struct {
    double center, a, b;
} Platt;

Status platt_fit(const Data *data, Platt *platt); // its one feature is f; a weight counts as copies
double platt_log_odds(const Platt *platt, double f);
double platt_probability(const Platt *platt, double f);
void platt_store(Archive *file, Platt *platt);
