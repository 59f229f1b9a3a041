// Calibration of many classes' probabilities: a temperature, and then a linear map of the log
// probabilities that a ridge holds near the identity (structured matrix scaling; Berta, Holzmüller,
// Jordan and Bach 2025).
#pragma once

#include "data/data.h"

typedef struct {
    size_t classes;
    double floor;       // added to each probability, so that a 0 rules no class out
    double sharpness;   // the inverse temperature
    double *correction; // a row for each class: its weights less the identity's, and then its bias
} MatrixScaling;

// The data's features are held-out probabilities, one for each class.
MatrixScaling matrix_scaling_fit(const Data *data);
double *matrix_scaling_apply(const MatrixScaling *scaling, const double *prob, size_t rows);
void matrix_scaling_free(MatrixScaling *scaling);
