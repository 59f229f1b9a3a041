// From the predictions for the copies of some rows, one prediction for each row.
#pragma once

#include "numeric/mixture.h"
#include "pipeline/predictor.h"

// The copies of a row are next to each other.
typedef struct {
    size_t rows;
    size_t *starts; // of each row's copies, and then their end
    double *weight; // of each copy
} Copies;

// `predicted` is what the predictor's chain has made of the copies. The result has a row for each
// of their rows, and only the columns in which the copies can differ.
Table *mixed_columns(const Predictor *predictor, const Table *predicted, const Copies *copies);
