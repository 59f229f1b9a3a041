// The folds that a learner is cross-validated on.
#pragma once

#include "cli/training.h"

// From the .fold column, or else `wanted` seeded folds, stratified for labels.
Folds training_folds(const Training *training, const Table *table, size_t wanted, size_t seed);
