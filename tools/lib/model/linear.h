// Linear models: minimise λ/2 ‖w‖² + the weighted mean loss of w·x + b. b is not penalised.
#pragma once

#include "model/loss.h"

typedef struct {
    int loss;
    double power;        // of the Tweedie loss
    double lambda, cost; // two ways to set one thing; at least one is NaN
} LinearSettings;

#define LINEAR_DEFAULTS                                                                            \
    { .loss = LOSS_BY_TARGET, .power = DEFAULT_POWER, .lambda = NAN, .cost = NAN }

// Held as w·(x − center) + b, which stays accurate far from the origin.
typedef struct {
    size_t p, outputs; // an output per class for the multinomial logistic loss, else one
    int loss;
    double *center, *w, *b; // w has `outputs` rows of p
    double lambda, objective;
    double lower_bound; // on the optimum, from Pegasos
    size_t iterations;
} Linear;

extern const ModelType LINEAR;

Linear linear_new(const Data *data, int loss, double lambda); // all zeros, centred on the data

// The methods of any type whose model is a Linear.
Prediction linear_predict(const void *state, const double *x, size_t rows);
void linear_release(void *state);
void linear_report(const void *settings, const void *state, const Names *names, Report *report);
void linear_store(Archive *file, void *state, const Names *names);
