// The folds that a learner is cross-validated on.
#pragma once

#include "stage/training.h"

enum { LEAVE_ONE_OUT = 0, DEFAULT_FOLDS = 5 };

// From the .fold column, or else `wanted` seeded folds (five for SIZE_MAX), stratified for labels.
// They keep groups whole, and with times they look forward. LEAVE_ONE_OUT gives the one fold that
// leaves_one_out knows.
Folds training_folds(const Training *training, const Table *table, size_t wanted, size_t seed);
