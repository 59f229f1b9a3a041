// Cross-validation over every combination of the options that were given as lists.
#pragma once

#include "cli/training.h"

bool tuning_is_wanted(const Tool *tool);

// Leaves the options at the best combination and returns its out-of-fold predictions. Writes the
// grid, if there is a file, and adds the choice and its score to the report.
double *tune(const Tool *tool, const Learner *learner, const Training *training, const Folds *folds,
             FILE *grid_file, Report *report);
