// The learners as stages: each joins a model to its options. A file defines its own, so that a tool
// links only the model that it fits.
#pragma once

#include "stage/stage.h"

extern const StageType LINEAR_STAGE, PEGASOS_STAGE, SVM_STAGE, SVR_STAGE, KRR_STAGE, GP_STAGE,
    GAM_STAGE, TREES_STAGE;
