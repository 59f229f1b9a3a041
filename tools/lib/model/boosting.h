// Gradient boosting on one fold, which can be carried on a few rounds at a time.
#pragma once

#include "data/data.h"
#include "model/tree_growth.h"

// A run borrows the shapes and the settings, and owns the rest.
typedef struct {
    // The fitted rows, and then the held-out ones. The data has no features. Its weights have a
    // mean near 1, and if its targets are values they are standardised.
    Data data;
    size_t fitted;
    BinnedRows binned;
    const ColumnShape *shapes;
    const TreeSettings *settings;
    QuickRandom random;

    double *base; // the score_count(classes) scores that every row starts from
    size_t rounds;
    DecisionTree *trees;
    double *held_out_loss; // the weighted sum, after each number of rounds from 0

    Grower *grower;
    double *scores, *gradients, *curvatures; // for each row and output
    uint16_t *leaves;
} Boosting;

double boosting_rate(const TreeSettings *settings, size_t round);

// For a run whose first group of fields is filled. It must not be moved afterwards.
void boosting_start(Boosting *run);
void boosting_advance(Boosting *run, size_t rounds); // by that many
// The held-out rows' scores after the first `rounds`, at an offset of 0.
double *boosting_held_out(const Boosting *run, size_t rounds);
void boosting_free(Boosting *run);
