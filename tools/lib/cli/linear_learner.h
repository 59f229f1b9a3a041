// What linear and pegasos share: they fit the same kind of model.
#pragma once

#include "cli/learner.h"
#include "model/linear.h"

extern const char *const LINEAR_LOSSES[];
extern Linear linear_model;

// All but `task`, `fit` and `regresses`, for the tool to add.
Learner linear_learner(void);
