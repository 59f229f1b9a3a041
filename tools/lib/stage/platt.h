// Platt scaling as a stage: .prob from .pred, fitted on held-out scores.
#pragma once

#include "stage/stage.h"

typedef struct {
    bool is_in_sample; // fit on the train rows' own .pred
} PlattSettings;

extern const StageType PLATT;
