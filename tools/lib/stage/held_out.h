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

// The column that has those rows' .pred, or their .sd; NULL if there is no such sd.
const Column *held_out_pred(const Table *table, const HeldOut *held);
const Column *held_out_sd(const Table *table, const HeldOut *held);
