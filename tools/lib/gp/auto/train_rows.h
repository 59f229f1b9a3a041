// The train rows, as the search, the posteriors and the calibration of `auto` take them.
#pragma once

#include "data/data.h"
#include "gp/auto/range.h"
#include "gp/auto/warp.h"

enum { FOLDS = 5 };

typedef struct {
    size_t count, *rows;
} RowList;

// One of the user's rows in a set of copies that recurs: a set so large that new rows will land on
// it too.
typedef struct {
    size_t row, set, label;
    double weight;
    double deviation; // for values, in place of the label: from the set's mean
} Repeat;

// Each row stands for a set of copies (merging.h). The outputs are a standardised value, or else
// the classes' shares of the set, which are mostly 0 or 1.
typedef struct {
    size_t n, classes, outputs;
    Knots knots;
    Range *ranges;  // past which trends are followed; none for classes, or in formats 1 and 2
    double *places; // n rows of p, among the knots
    double *y;      // n rows of `outputs`: less `base`, and over `unit`
    double *base, unit;
    double *weight; // of all the set's copies
    size_t *group;  // optional, from 0
    bool *recurs;   // see Repeat

    // The rest is for the search and the calibration, and is not saved.
    size_t user_rows;      // before their copies were merged
    size_t *set_of;        // of each of those
    double *copies;        // how many of those each row stands for
    const size_t *source;  // borrowed, as in Data
    double *search_weight; // with a mean of 1, and capped so that no one set rules the search
    double *shares;        // for classes: a row of each one's share of the set
    double *deviation;     // for values: how far one copy, drawn at random, is from the set's mean
    Repeat *repeats;       // in a random order
    size_t repeat_count;
    size_t *period; // optional: each row's fifth of the time
    // Optional: what the search leaves out whole. It is the group, or else a short stretch of time.
    size_t *cluster;
} TrainRows;

// Completes what merge_copies began, from the rows that it returned.
void train_rows_prepare(TrainRows *train, const Data *merged);
void train_rows_store(Archive *file, TrainRows *train, size_t p, size_t classes);
void train_rows_free(TrainRows *train);

// The listed rows' features, from their places, so outlying values are winsorised.
double *train_rows_features(const TrainRows *train, RowList list);
