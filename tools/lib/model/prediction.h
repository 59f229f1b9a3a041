// What every model gives.
#pragma once

#include "numeric/data.h"

// One value per row. A model fills those it has; the others are NULL.
typedef struct {
    double *pred, *prob, *sd;
    double *label; // the class number, with more than two classes
} Prediction;

// From n rows of one share per class: the largest share and its class.
Prediction prediction_of_shares(const double *shares, size_t n, size_t classes);
Prediction prediction_of_scores(const double *scores, size_t n, bool are_log_odds);
void prediction_free(Prediction *prediction);

const double *prediction_values(const Prediction *prediction); // the class numbers, or else .pred

// Writes the values for a fold's held-out rows to their places in `all`.
void prediction_record(const Prediction *prediction, const FoldSplit *split, double *all);
