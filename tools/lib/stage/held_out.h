// The rows whose predictions the learner did not see, on which a later stage may be fitted.
#pragma once

#include "table/table.h"

typedef enum {
    OUT_OF_FOLD, // the train rows' .cv and its kin
    ON_CALIB_ROWS,
    IN_SAMPLE,
} Source;

typedef struct {
    Source source;
    size_t count, *rows; // each has a target
} HeldOut;

bool has_calib_rows(const Table *table);
HeldOut held_out_rows(const Table *table, Source source); // there must be one

// Those rows' .pred, or their .cv. `need` is as column_numbers takes it.
double *held_out_predictions(const Table *table, const HeldOut *held, const char *need);
const Column *held_out_sd(const Table *table, const HeldOut *held); // .sd or .cv_sd, or NULL
