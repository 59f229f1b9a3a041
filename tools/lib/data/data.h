// The rows that a learner is fitted on, and their folds.
#pragma once

#include "data/comm.h"
#include "data/disk_matrix.h"
#include "data/robust.h"

enum { UNSEEN_LEVEL = -1 };

typedef struct {
    size_t n, p;
    double *x;                // n rows of p features
    double *y;                // a value; −1 or +1 for two classes; a class number from 0 for more
    double *weight;           // positive
    size_t classes;           // 0 for regression
    const Communicator *comm; // if other ranks hold the rest of the rows
    // Borrowed: for each feature, the user's column that it was made from, from 0.
    const size_t *source;
    // Borrowed and optional: for each feature, 0 if it is a number, and else how many levels it
    // has. Such a feature holds codes from 0, the commonest level first. In a new row, a level that
    // no train row had is UNSEEN_LEVEL.
    const size_t *levels;
    char *const *names;              // borrowed: of the features
    const RobustStats *robust_stats; // borrowed: of the features, if they have been measured
    bool are_counts;                 // y is then at least 0, and somewhere above it
    // Optional, for counts: the Tweedie power, from 1 to 2. Above 1 they are amounts in any unit,
    // and at 2 all are positive. Read it with `data_power`.
    double power;
    double *offset; // optional, for counts: added to the logarithm of each row's mean
    // Optional: each row's group and its time, numbered from 0 with no gaps. A group is held out
    // whole, and a row is predicted only from earlier times.
    size_t *group, *time;
    // Borrowed, and in place of x in an out-of-core fit: the features on disk, and each row's
    // number there.
    const DiskMatrix *disk;
    const size_t *places;
} Data;

typedef struct {
    size_t count;
    size_t *of_row;    // from 0
    bool look_forward; // each fold is predicted from the earlier ones, and fold 0 not at all
} Folds;

static inline size_t first_held_out_fold(const Folds *folds) {
    return folds->look_forward ? 1 : 0;
}

// A count of 1 means leave-one-out, of rows or of groups. All rows are then scored together.
static inline bool leaves_one_out(const Folds *folds) {
    return folds->count == 1;
}

// How many scores a row has: one for each class if there are more than two, else one.
static inline size_t score_count(size_t classes) {
    return classes > 2 ? classes : 1;
}

// These read the features from memory or from disk, and return new arrays.
double *data_rows(const Data *data, const size_t *rows, size_t count);
double *data_run(const Data *data, size_t first, size_t count); // of rows that follow each other
double *data_feature(const Data *data, size_t feature);
RobustStats *data_robust_stats(const Data *data); // of each feature

// The weighted mean of the rows that have no outlier, for features in memory. One outlier would
// drag the plain mean away from the other rows, and make its feature look constant among them.
double *data_inlier_means(const Data *data);

Data data_subset(const Data *data, const size_t *rows, size_t count);
void data_free(Data *data);

static inline size_t levels_of_feature(const Data *data, size_t feature) {
    return data->levels ? data->levels[feature] : 0;
}

static inline double offset_of(const Data *data, size_t row) {
    return data->offset ? data->offset[row] : 0;
}

// The variance of a count goes as its mean to this power, which is Poisson's 1 unless it is set.
static inline double data_power(const Data *data) {
    return data->power > 1 ? data->power : 1;
}

// For counts: the logarithm of the one rate that has the least deviance, at an offset of 0.
double data_log_rate(const Data *data);
double data_positive_share(const Data *data); // of the weight, on the rows whose y is above 0

// Lists the rows `inside` a fold, or else those that it is predicted from.
size_t *fold_rows(const Folds *folds, size_t n, size_t fold, bool inside, size_t *count);

typedef struct {
    Data fitted, held_out;
    size_t *held_out_rows;
} FoldSplit;

FoldSplit fold_split(const Data *data, const Folds *folds, size_t fold);
void fold_split_free(FoldSplit *split);
