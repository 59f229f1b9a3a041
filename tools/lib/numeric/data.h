// What every learner takes and gives.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t n, p;
    double *x;      // n rows of p features
    double *y;      // a value; −1 or +1 for two classes; a class number from 0 for more
    double *weight; // positive
    size_t classes; // 0 for regression
} Data;

// One value per row. A learner fills those it has; the others are NULL.
typedef struct {
    double *pred, *prob, *sd;
    double *label; // the class number, with more than two classes
} Prediction;

typedef struct {
    size_t count;
    size_t *of_row; // from 0
} Folds;

Data data_subset(const Data *data, const size_t *rows, size_t count);
void data_free(Data *data);

// The rows in a fold, or those outside it.
size_t *fold_rows(const Folds *folds, size_t n, size_t fold, bool inside, size_t *count);

typedef struct {
    Data fitted, held_out;
    size_t *held_out_rows;
} FoldSplit;

FoldSplit fold_split(const Data *data, const Folds *folds, size_t fold);
void fold_split_free(FoldSplit *split);

// Writes the held-out rows' predictions (class numbers, if it has them) to their places in `all`,
// and frees the prediction.
void fold_record(const FoldSplit *split, Prediction prediction, double *all);

// From n rows of one share per class: the largest share and its class.
Prediction prediction_of_shares(const double *shares, size_t n, size_t classes);
Prediction prediction_of_scores(double *scores, size_t n, bool are_log_odds); // keeps `scores`
void prediction_free(Prediction *prediction);
