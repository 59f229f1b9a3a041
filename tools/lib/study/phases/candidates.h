// The models that a study tries, suited to the task and the size of the table.
#pragma once

#include "study/run/files.h"
#include "study/run/settings.h"
#include "study/run/words.h"

enum { MOST_CANDIDATES = 8, SAMPLE_ROWS = 20000 };

// How a model's features are prepared. The last are left as typed, for a model that encodes them.
typedef enum { FROM_Z_SCORES, FROM_RANKS, FROM_TYPED } Input;

typedef struct {
    const char *name, *about, *command;
    Input input;
    bool is_sampled;  // it gets only SAMPLE_ROWS of the train rows
    bool is_screened; // it is tried last, and on two folds before it gets more

    // Once it has been tried
    const char *error;
    Words warnings;
    double cv;                 // the selection metric, out of fold; NaN if it was screened out
    Estimate test, difference; // that metric on the test rows, and less the recommended model's
    const Table *scores;       // every metric on the test rows, in the target's units
} Candidate;

typedef struct {
    size_t count;
    Candidate at[MOST_CANDIDATES];
    Words notes; // sentences on what was cut down or left out
} Candidates;

// In the order in which to try them. `kind` is as predicted_kind gives it, and `loss` is not
// FIT_AUTO. The `features` are what encode makes of the user's `columns`.
Candidates candidates_for(const StudySettings *settings, int kind, int loss, size_t rows,
                          size_t columns, size_t features);
