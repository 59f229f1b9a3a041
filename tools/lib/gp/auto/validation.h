// Predictions of the rows that members were kept from. They weigh the parts of a stack, and
// calibrate its error bars or probabilities.
#pragma once

#include "gp/auto/holdout.h"
#include "gp/auto/member.h"

// The members of one style. Member k searches without holdout k.
typedef struct {
    size_t count;
    Member *members;
    double *link; // θ, for classes
} Family;

typedef struct {
    size_t holdouts;
    size_t count, *rows;     // of one holdout after another
    size_t first[FOLDS + 1]; // where each of them starts
    double *means[STYLES];   // of each family that has members: a row of outputs for each row
    // For values, after a backtest: the first rough member's variance, and the rise of the trend
    // with its variance. The means leave that rise out.
    double *variance, *rise, *rise_variance;
} Validation;

// Both take the number of members in each family.
size_t holdouts_for(const TrainRows *train, size_t members);
Validation validation_new(const TrainRows *train, size_t members);
void validation_free(Validation *held);

RowList held_out_by(const Validation *held, size_t member);
// Adds the member's means for those rows to the average of the members that share them.
void validation_add(Validation *held, const TrainRows *train, Style style, size_t members,
                    size_t member, const double *means);

// For rows in groups or in time: conditions the rough family's priors on the fitted rows of each
// holdout, and predicts the rest as new rows.
Status backtest(const Family *family, const TrainRows *train, PosteriorSizes sizes,
                Validation *held);
