// What a model has to beat: the best constant for the train rows, under their weights. With an
// exposure it is the best constant rate.
#pragma once

#include "study/run/settings.h"

typedef enum { CLASS_SHARES, TARGET_MEAN, TARGET_MEDIAN } Baseline;

// Writes the table with that constant as every row's prediction.
void save_baseline(Baseline baseline, const Table *split, const StudySettings *settings,
                   const char *path);
