// What a learner knows of the table that it was fitted on.
#pragma once

#include "model/model.h"
#include "stage/encoder.h"

typedef struct {
    Names names;
    Encoder encoder; // from the user's columns to those features; zeroed if they are the same
    // Format 1 has none of these.
    size_t signs;       // 2 for signed regression
    char **sign_labels; // of −1 and +1
    // Of each feature in the train rows. Under MPI, sd is of this rank's rows.
    double *low, *high, *sd;
    // Of each feature, and of the offset or the exposure. Format 2 has only the features' ranges.
    Profile *profiles, offset_profile;
} TrainSummary;

// Takes the ranges and the profiles, over every rank's rows.
void train_summary_measure(TrainSummary *summary, const Data *train,
                           const RobustStats *robust_stats);
// A view of the names, which has the labels of signed regression too.
Names train_summary_names(const TrainSummary *summary);
// The model's features in all the table's rows.
double *train_summary_features(const TrainSummary *summary, const Table *table);
void train_summary_store(Archive *file, TrainSummary *summary);
void train_summary_free(TrainSummary *summary);
