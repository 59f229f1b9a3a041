// Cross-validation of a whole pipe: the table that it gets for each fold, and the columns that come
// of its predictions. `fitted` is what the pipe made of all of `input`, whose rows it shares.
#pragma once

#include "stage/folds.h"

typedef struct {
    const char *source; // the prediction that it is of, such as .prob
    const char **texts; // its cells, which the table owns
    bool may_be_absent; // from a fit that lacks its class, and is then 0
} HeldOutColumn;

typedef struct {
    const Table *input;
    Table *fitted;
    Folds folds;
    size_t *fold_of_row; // ABSENT but for the train rows that have a target
    size_t count;
    HeldOutColumn *columns;
} OutOfFold;

// Takes the folds as a learner would.
OutOfFold out_of_fold_new(const Table *input, Table *fitted, size_t wanted, size_t seed);
void out_of_fold_free(OutOfFold *cv);

// Empties the .cv and its kin of a learner that the pipe fits. Its name may be NULL.
void out_of_fold_add(OutOfFold *cv, const char *learner);

// A view of the input, in which the fold's rows are the test rows. Its train rows are those of the
// other folds, or in time the earlier ones, and it keeps any calib rows.
Table *out_of_fold_input(const OutOfFold *cv, size_t fold);

// Takes the fold's predictions from what the pipe made of that view.
void out_of_fold_take(const OutOfFold *cv, size_t fold, const Table *output);
