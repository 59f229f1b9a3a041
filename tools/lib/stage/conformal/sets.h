// Conformal prediction for classes: the scores, and the sets.
#pragma once

#include "stage/conformal/state.h"
#include "stage/held_out.h"

typedef struct {
    double *score;
    size_t *class; // ABSENT for one that the learner never saw
} ClassScores;

// These also settle the measure and the classes. Both arrays have an entry for each held-out row.
ClassScores two_class_scores(Conformal *conformal, const Table *table, const HeldOut *held);
ClassScores many_class_scores(Conformal *conformal, const Table *table, const HeldOut *held);

void put_sets(const Conformal *conformal, const size_t *stratum_of_row, Table *table);
