// Split conformal prediction: an interval, or a set of classes, that holds a new row's target with
// a chosen probability (Vovk, Gammerman and Shafer 2005).
#pragma once

#include "stage/stage.h"

typedef struct {
    double level;
    int task;
} ConformalSettings;

extern const StageType CONFORMAL;

double conformal_level(const Stage *stage); // 0 for any other stage
