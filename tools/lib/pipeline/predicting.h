// A predictor's pass over new rows, a batch at a time. It marks the cells that are unlike the train
// rows': in a column, and at the end in a warning for each of the user's columns.
#pragma once

#include "pipeline/predictor.h"
#include "prep/cautions.h"

typedef struct {
    const Predictor *predictor;
    Pass pass;
    Cautions *cautions; // of each input, in all batches so far
    bool is_marking;    // from the first batch that has a caution, all get the column
    char *foreign;      // the first label that is not the model's
} Predicting;

Predicting predicting_open(const Predictor *predictor);
Status predicting_apply(Predicting *predicting, Table *batch);
void predicting_close(Predicting *predicting);
