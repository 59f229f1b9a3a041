// Linear models: minimise λ/2 ‖w‖² + the weighted mean loss of w·x + b. b is not penalised.
#pragma once

#include "solve/glm.h"

// Held as w·(x − center) + b, which stays accurate far from the origin.
typedef struct {
    size_t p, outputs; // an output per class for the multinomial logistic loss, else one
    int loss;
    double *center, *w, *b; // w has `outputs` rows of p
    double lambda, objective;
    double lower_bound; // on the optimum, from Pegasos
    size_t iterations;
} Linear;

Linear linear_new(const Data *data, int loss, double lambda); // all zeros, centred on the data
void linear_fit(Linear *model, const Data *data, int loss, double lambda);
double linear_score(const Linear *model, size_t output, const double *row);
Prediction linear_predict(const Linear *model, const double *x, size_t rows);
void linear_free(Linear *model);
