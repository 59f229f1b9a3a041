// What a learner knows of the table that it was fitted on.
#pragma once

#include "model/model.h"
#include "prep/profile.h"

typedef struct {
    Names names;
    // Format 1 has none of these.
    size_t signs;       // 2 for signed regression
    char **sign_labels; // of −1 and +1
    double *low, *high,
        *sd; // of each feature in the train rows; in a communicator, sd is this rank's
    // Of each feature, and of the offset. Format 2 has only the features' ranges.
    Profile *profiles, offset_profile;
} TrainSummary;

// Takes the ranges and the profiles, over every rank's rows.
void train_summary_measure(TrainSummary *summary, const Data *train,
                           const RobustStats *robust_stats);
Names train_summary_names(
    const TrainSummary *summary); // a view, with the labels of signed regression too
void train_summary_store(Archive *file, TrainSummary *summary);
void train_summary_free(TrainSummary *summary);
