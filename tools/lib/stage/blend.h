// Combines named learners, with weights that are fitted to their out-of-fold columns.
#pragma once

#include "frame/roles.h"
#include "stage/stage.h"

typedef struct {
    NameList members; // or none, for every named learner in the table
} BlendSettings;

extern const StageType BLEND;
