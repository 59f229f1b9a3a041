// From a table to the arrays that the metrics take.
#pragma once

#include "eval/metrics.h"
#include "frame/labels.h"
#include "frame/schema.h"

typedef struct {
    Scored scored;
    size_t label_count;
    char **labels;  // of the target and .class together; of two, the second is positive
    double *levels; // which `scored` borrows
} Scoring;

// `rows` must rise, and all have a target.
Scoring scoring_of(const Table *table, const size_t *rows, size_t count, int task, size_t bins);
void scoring_free(Scoring *scoring);
