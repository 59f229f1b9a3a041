// Recodes .y to 1 for the label that is named as positive, and to 0 for any other. The table's
// `labels` then say what was done, and the stages and the scores read that.
#pragma once

#include "base/archive.h"
#include "data/comm.h"
#include "table/table.h"

// What a model keeps of how the target of its train rows was recoded.
typedef struct {
    char *positive; // or NULL, if it was not
    bool had_codes; // 0 or 1 was a label as typed, so it does not show that a table is recoded
} Recoding;

Recoding recoding_of(const Table *table);
void recoding_store(Archive *file, Recoding *recoding);

// The caller sets the first four fields, of which each is optional, and leaves the rest zeroed.
typedef struct {
    const char *positive;     // as the user named it
    const Recoding *saved;    // a loaded model's, which serves otherwise
    bool follows_learner;     // so that the label is only confirmed, if .y needs no recoding
    const Communicator *comm; // if other ranks hold the rest of the rows
    bool sees_all_rows, saw_positive, saw_codes, saw_scores;
    size_t negatives; // distinct labels, counted only up to 2
    char *negative;   // the first
} Recoder;

void recode_table(Recoder recoder, Table *table); // all of it, or all of this rank's part

void recode_batch(Recoder *recoder, Table *batch);
void recoder_close(Recoder *recoder); // after the last batch; fails if no row had the label

// Refuses a label that the user named as positive, where the model has its own.
_Noreturn void fail_as_other_positive(const char *named, const char *own);
