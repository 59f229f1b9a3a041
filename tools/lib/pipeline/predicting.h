// A predictor's pass over new rows, a batch at a time.
#pragma once

#include "pipeline/inspection.h"

typedef struct {
    const Predictor *predictor;
    Pass pass;
    Inspection inspection;
    char *foreign; // the first label that is not the model's
} Predicting;

Predicting predicting_open(const Predictor *predictor);
Status predicting_apply(Predicting *predicting, Table *batch);
void predicting_close(Predicting *predicting);
