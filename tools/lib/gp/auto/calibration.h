// Calibrates an ensemble's error bars or probabilities, on rows that its members did not search on.
#pragma once

#include "gp/auto/member.h"

// Those rows, and their predictions.
typedef struct {
    size_t count, *rows;
    double *means;
    // For values, after a backtest: the first member's variance, and what extrapolation adds.
    double *variance, *trend_variance;
} Validation;

void validation_free(Validation *held);

// Adds the rows that member k was kept from, each predicted from all the others.
void leave_rows_out(const Member *member, const TrainRows *train, size_t k, Validation *held);

// For rows in groups or in time: conditions the members' priors on the fitted rows of each holdout,
// and predicts the rest as new rows. `held` starts zeroed.
Status backtest(const Member *members, size_t count, const TrainRows *train, Validation *held);

// The search fixes the covariance only up to a factor. This returns the factor on the sd that puts
// 95% of the held-out rows inside the band. `first` is the first member, fitted for leave-out, and
// `user_rows` counts the train rows before their copies were merged.
double calibrate_amplitude(const Member *first, const TrainRows *train, const Validation *held,
                           size_t user_rows);

// Likewise returns the link's θ, for classes.
double *calibrate_link(const Member *first, const TrainRows *train, const Validation *held,
                       size_t user_rows);
