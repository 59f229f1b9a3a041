// A bag of small neural networks: one for each fold, stopped on the rows left out, and their mean.
#pragma once

#include "base/archive.h"
#include "data/data.h"
#include "model/perceptron.h"

typedef struct {
    size_t count; // network k is kept from fold k, modulo the folds
    size_t width, layers, epochs, seed;
} NetworkSettings;

// It starts zeroed.
typedef struct {
    Architecture architecture;
    double *knots; // a value for each entry of the tables; a category's are not used
    size_t count;
    float **parameters;
} Networks;

// As bagged_trees_fit, for classes or a standardised value. The folds must not look forward.
double *networks_fit(Networks *bag, const Data *data, const Folds *folds,
                     const NetworkSettings *settings);

double *networks_scores(const Networks *bag, const double *x, size_t rows);

void networks_store(Archive *file, Networks *bag, size_t p, size_t classes);
void networks_free(Networks *bag);
