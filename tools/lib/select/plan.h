// What is to be cross-validated, and on which rows.
#pragma once

#include "model/model.h"
#include "select/grid.h"

typedef struct {
    const ModelType *type;
    const void *settings; // resolved; each candidate changes a copy
    Grid grid;
    const Data *data;
    const Folds *folds;
    size_t labels; // the data's classes, or 2 for signed regression
    bool wants_held_out;
} TuningPlan;
