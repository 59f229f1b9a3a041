// Split conformal prediction: an interval, or a set of classes, that holds a new row's target with
// a chosen probability (Vovk, Gammerman and Shafer 2005); and a value's quantiles.
#pragma once

#include "distribution/quantile_curves.h"
#include "stage/stage.h"

typedef struct {
    double level;
    int task;
    double first_quantile;    // as the option gives it
    QuantileLevels quantiles; // all of those; borrowed
    double limit;             // or NaN
    NameList by;              // a column, or none
} ConformalSettings;

extern const StageType CONFORMAL;

double conformal_level(const Stage *stage); // 0 for any other stage

// A stage for a value that writes these quantiles instead of its own. It borrows all but its state,
// which is a block to FREE. Where `stage` has no distribution it takes a normal one that has the
// same interval, and where it is NULL that of .pred and .sd.
Stage conformal_view(const Stage *stage, QuantileLevels quantiles);

// Where the stage was calibrated by a column that had been set aside, gives new rows that copy.
void conformal_keep_strata(const Stage *stage, Table *table);
