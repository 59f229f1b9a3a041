// From a table to the arrays that a learner is fitted on.
#pragma once

#include "frame/labels.h"
#include "frame/roles.h"
#include "frame/schema.h"
#include "stage/train_summary.h"

typedef struct {
    bool is_signed;           // regress on two labels as −1 and +1
    bool is_balanced;         // weight the rows so that every class counts equally
    bool takes_weights;       // or else ignores an earlier learner's
    bool takes_categories;    // so that text, gaps and dates are encoded for it
    NameList categorical;     // then, the columns that are categories whatever they look like
    const char *date_format;  // and how dates are written, or NULL
    NameList weight;          // a column, or none
    NameList offset;          // likewise, for counts
    NameList exposure;        // in place of that, its exponential
    const Communicator *comm; // if other ranks hold the rest of the table
} TrainingSettings;

typedef struct {
    Data data;
    size_t *rows;              // of the table, for each of the data's
    RobustStats *robust_stats; // of the data's features
    size_t *source;            // which the data borrows
    double *x;                 // the features of all the table's rows; NULL for a projected table
    double *offset;            // likewise, or NULL
    size_t total_rows;         // of the data, on all ranks
    size_t label_count;        // the train summary's classes, or 2 for signed regression
    int task;                  // as put_task takes it
    const Column *weights;     // of the table, or NULL
    double *class_shares;      // of the weight before it was balanced, or NULL if it was not
} Training;

// Takes the train rows that have a target and a positive weight, and fills the train summary.
Training training_of(const TrainingSettings *settings, const Table *table, Task task,
                     TrainSummary *summary);
// The same rows and targets, with no features. The summary gets only the labels.
Training training_of_targets(const TrainingSettings *settings, const Table *table, Task task,
                             TrainSummary *summary);
void training_free(Training *training);

// A column's levels, numbered alike on every rank. No cell may be missing.
Levels pooled_levels(const Data *data, const Column *column, const size_t *rows, size_t count);
