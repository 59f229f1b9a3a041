// What every model gives.
#pragma once

#include "data/data.h"

// One value per row. A model fills those it has; the others are NULL.
typedef struct {
    double *pred, *prob, *sd;
    double *median;      // of a value whose distribution may be skewed
    double count_scale;  // optional: the variance of a small count over its mean, if that is not 1
    double *label;       // the class number, with more than two classes
    double *class_prob;  // with those, a row of `classes` probabilities for each row
    double *class_score; // or else of scores, which are roughly their logarithms
    size_t classes;
    double *terms; // of a sum of kernels: a run of values for each
    size_t term_count;
} Prediction;

// From n rows of one number for each of more than two classes: the largest, and its class.
Prediction prediction_of_votes(const double *shares, size_t n, size_t classes);
Prediction prediction_of_probabilities(const double *prob, size_t n,
                                       size_t classes); // which it keeps
// From their logarithms, each row's up to a constant. Those become the probabilities.
Prediction prediction_by_softmax(double *scores, size_t n, size_t classes);

Prediction prediction_of_scores(const double *scores, size_t n, bool are_log_odds);
Prediction prediction_of_log_means(const double *f, size_t n);
void prediction_free(Prediction *prediction);

// Multiplies each expected count by exp(offset), if there are offsets.
void prediction_offset(Prediction *prediction, const double *offset, size_t n);

// Turns the probabilities of a fit to evenly weighted classes into those for these shares, by
// Bayes' rule (Saerens, Latinne and Decaestecker 2002). The scores and the chosen classes stay.
void prediction_restore_shares(Prediction *prediction, const double *shares, size_t n);

const double *prediction_values(const Prediction *prediction); // the class numbers, or else .pred

// Copies a prediction of `count` rows to the listed ones among the n of `all`. That starts zeroed,
// and is NaN in the rows that nothing is copied to.
void prediction_place(const Prediction *part, const size_t *rows, size_t count, Prediction *all,
                      size_t n);
