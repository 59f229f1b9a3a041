// What a model has to beat: the best constant for the train rows, under their weights.
#pragma once

#include "table/table.h"

// Each writes the table with such predictions. `kind` is as predicted_kind gives it.
void save_baseline(const Table *split, int kind, const char *path); // mean, or classes' shares
void save_median(const Table *split, const char *path);
