// From a table to the arrays that the metrics take.
#pragma once

#include "eval/metrics.h"
#include "stage/target.h"

enum { TASK_BY_TARGET = -1, TASK_CLASS, TASK_REGRESS };

typedef struct {
    Scored scored;
    Levels labels; // with .class: those of the target and the predictions together
} Scoring;

// `rows` must all have a target.
Scoring scoring_of(const Table *table, const size_t *rows, size_t count, int task, size_t bins,
                   const Recoder *recoder);
void scoring_free(Scoring *scoring);
