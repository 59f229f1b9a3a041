// Cross-validates a model at each candidate of a grid, and fits the best.
#pragma once

#include "select/plan.h"

typedef struct {
    const char *metric; // the mean over the folds of RMSE, deviance, AUC or accuracy
    double *scores;     // NaN for a candidate that could not be fitted
    size_t best;
    Prediction held_out; // the best candidate's out-of-fold predictions
} Tuning;

// Goes on past a candidate that fails, with a warning, and fails only if all do. Free the tuning
// and the model however it ends.
Status tune(const TuningPlan *plan, Tuning *tuning, Model *model);
void tuning_free(Tuning *tuning);
