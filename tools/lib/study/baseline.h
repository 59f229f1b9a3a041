// What a model has to beat: the mean, or the classes' shares, of the train rows.
#pragma once

#include "table/table.h"

// Writes the table with those predictions. `kind` is as predicted_kind gives it.
void save_baseline(const Table *split, int kind, const char *path);
