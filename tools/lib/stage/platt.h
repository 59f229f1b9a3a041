// Calibration as a stage, fitted on held-out scores: a sigmoid for two classes, and matrix scaling
// for more.
#pragma once

#include "frame/roles.h"
#include "stage/stage.h"

typedef struct {
    bool is_in_sample; // fit on the train rows' own .pred
    NameList weight;   // a column, or none
} PlattSettings;

extern const StageType PLATT;
