// Gives each feature mean 0 and variance 1 on the train rows.
#pragma once

#include "prep/scaler.h"
#include "stage/stage.h"

enum { SCALE_VALUES, SCALE_RANKS };

typedef struct {
    int method;
} StandardizeSettings;

extern const StageType STANDARDIZE;

const Scaler *stage_scalers(const Stage *stage); // of its features; NULL for another kind of stage
