// From a table to the arrays that the metrics take.
#pragma once

#include "eval/metrics.h"
#include "stage/target.h"

enum { TASK_CLASS, TASK_REGRESS };

typedef struct {
    Scored scored;
    Levels labels; // with .class: those of the target and the predictions together
} Scoring;

// A task of −1 is chosen by the target. `rows` must all have one.
Scoring scoring_of(const Table *table, const size_t *rows, size_t count, int task, size_t bins,
                   const Recoder *recoder);
void scoring_free(Scoring *scoring);
