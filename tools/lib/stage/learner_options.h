// The options that learners have beside their model's, and lists of values as a grid.
#pragma once

#include "stage/learner.h"

void learner_add_options(Options *options, const ModelType *type, LearnerSettings *learner);

// Once they are parsed: refuses bad usage, and gives the grid an axis for each option that has
// several values. Free the axes.
void learner_check_options(const Options *given, const ModelType *type, LearnerSettings *learner);
