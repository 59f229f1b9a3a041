// The rows whose predictions the learner did not see, on which a later stage may be fitted.
#pragma once

#include "frame/roles.h"

typedef enum {
    OUT_OF_FOLD, // the train rows' out-of-fold columns
    ON_CALIB_ROWS,
    IN_SAMPLE,
} Source;

typedef struct {
    Source source;
    size_t count, *rows;         // each has a target, and weight
    double *weight;              // of each; 1 if the table has none
    size_t *group, *time;        // or NULL
    bool are_in_sample_for_prob; // platt has taken all the calib rows
} HeldOut;

bool has_calib_rows(const Table *table);

// There must be a row. They are weighed by the column that is named, or else by .fit_weight.
HeldOut held_out_rows(const Table *table, Source source, NameList weight);
void held_out_free(HeldOut *held);

// Two stages that are fitted on calib rows need rows of their own, or the second would judge the
// first in-sample. So platt keeps one half, where that is enough to fit, and writes .calib_half: 1
// for its rows and 2 for the rest. `class` has a number below `classes` for each held-out row.
void keep_first_half(HeldOut *held, const size_t *class, size_t classes);
void put_halves(Table *table, const HeldOut *first);
void keep_second_half(HeldOut *held, const Table *table); // if the table has one

// Those rows' .pred, or their .cv. `need` is as column_numbers takes it.
double *held_out_predictions(const Table *table, const HeldOut *held, const char *need);
const Column *held_out_sd(const Table *table, const HeldOut *held); // .sd or .cv_sd, or NULL

// Which fit predicted each row, from 0; NULL if the table does not say.
size_t *held_out_folds(const Table *table, const HeldOut *held);
