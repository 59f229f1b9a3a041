// The out-of-fold predictions of some of a grid's candidates, from a fit to each fold.
#pragma once

#include "select/plan.h"

// The candidates that differ only along the axis of the model's regularisation path, or one
// candidate if the grid has no such axis.
typedef struct {
    size_t first, count, stride;
    const double *values;
    bool is_scored;
} GridLine;

static inline size_t candidate_at(GridLine line, size_t k) {
    return line.first + k * line.stride;
}

void *settings_of(const TuningPlan *plan, size_t candidate); // a new copy

// Each gives a trial for each of the line's candidates.
Trial *trials_new(GridLine line); // with no predictions yet
Trial *trials_run(const TuningPlan *plan, GridLine line);
void trials_free(Trial *trials, GridLine line);
