// Trains one perceptron by AdamW, and keeps a running mean of its parameters from when that did
// best on some held-out rows.
#pragma once

#include "data/data.h"
#include "model/perceptron.h"

enum { NETWORK_ROWS_A_JOB = 240 }; // whose outputs are found together

typedef struct {
    const Architecture *architecture;
    const Data *data;          // for the targets and the weights
    const Lookup *lookups;     // a row of p for each of its rows
    const double *level_sizes; // for each entry of a category's table, how many rows have it
    size_t *fitted, fitted_count, *held_out, held_out_count;
    size_t epochs, seed;
} NetworkTraining;

// Returns new parameters, and shuffles the fitted rows.
float *train_network(const NetworkTraining *training);

// A new row of outputs for each listed row of the lookups.
double *network_outputs(const Architecture *a, const float *parameters, const Lookup *lookups,
                        const size_t *rows, size_t count);
