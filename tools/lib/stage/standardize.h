// Gives each feature mean 0 and variance 1 on the train rows.
#pragma once

#include "stage/stage.h"

enum { SCALE_VALUES, SCALE_RANKS };

typedef struct {
    int method;
} StandardizeSettings;

extern const StageType STANDARDIZE;
