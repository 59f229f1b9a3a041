// Which rows each member of an ensemble is kept from, so that they stand to the rest as new rows
// will: a fifth of the rows or of the groups, or one of the latest fifths of the time.
#pragma once

#include "gp/auto/train_rows.h"

typedef struct {
    RowList held_out; // 10,000 at most, and never a set that recurs: see repeats.h
    RowList searched; // those outside the held-out fifth, and the sets that recur
    RowList fitted;   // those of them that the held-out rows may be predicted from
} Holdout;

size_t holdout_count(const TrainRows *train);
Holdout holdout_new(const TrainRows *train, size_t k); // k is taken modulo that count
void holdout_free(Holdout *holdout);

// The same fifths, for other learners. A set that recurs is in none of them.
Folds holdout_folds(const TrainRows *train);
