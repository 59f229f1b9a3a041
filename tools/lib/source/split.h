// Marking a table's rows as train, test, calib or spare, and the train rows' folds.
#pragma once

#include "frame/roles.h"
#include "table/projected.h"

typedef struct {
    double test, calib;   // shares of all the rows, or of the groups
    size_t folds, sample; // SIZE_MAX if not wanted
    size_t seed;
    bool stratify, keeps_predictions;
    bool starts_afresh;      // draws new test rows even where it could divide the old train rows
    NameList group;          // a column whose rows stay together, or none
    NameList time;           // a column whose latest rows are held out, or none
    const char *date_format; // of that, or NULL
    const char *list_name;   // what to call the list in a message
} SplitSettings;

extern const SplitSettings SPLIT_DEFAULTS;

ColumnProjection split_plan;

// Writes .set, .fold if there are folds, and .by_time or .by_group if one is named. `list` is NULL,
// or has the train rows to keep in its column row, and perhaps their folds in its column fold.
void split_table(Table *table, const Table *list, const SplitSettings *settings);
