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
    FILE *grid_file;  // optional
    bool scores_grid; // even a grid of one candidate
} LearnerSettings;

#define LEARNER_DEFAULTS                                                                           \
    { .folds = SIZE_MAX }

StageType learner_stage(const ModelType *type);

// Of a stage that learns.
const TrainSummary *learner_schema(const Stage *stage);
const char *learner_weight(const Stage *stage); // the column that weighed its rows, or NULL
