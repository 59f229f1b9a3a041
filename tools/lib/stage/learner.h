// The stage of any model. It turns the table into arrays, cross-validates, tunes, and writes the
// columns.
#pragma once

#include "select/grid.h"
#include "stage/stage.h"
#include "stage/training.h"

typedef struct {
    const void *model; // the settings of its type
    Grid grid;         // over those
    TrainingSettings training;
    const char *name; // for its columns, or NULL; a loaded model otherwise keeps its own
    size_t folds;     // for the column .cv; SIZE_MAX for none
    size_t seed;
    const char *grid_path; // if there is one, even a grid of one candidate is scored
    FILE *grid_file;       // optional
} LearnerSettings;

#define LEARNER_DEFAULTS                                                                           \
    { .folds = SIZE_MAX }

extern const StageMethods LEARNER_METHODS;

// Of a stage that learns.
const TrainSummary *learner_schema(const Stage *stage);
const char *learner_weight(const Stage *stage); // the column that weighed its rows, or NULL
