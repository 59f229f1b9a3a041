// An ensemble's error bars or probabilities, from rows that its members did not search on.
#pragma once

#include "gp/auto/member.h"

// Those rows, and what was said of each.
typedef struct {
    size_t count, *rows;
    double *means;
    // For values, after a backtest: the first member's variance, and what extrapolation adds.
    double *variance, *trend_variance;
} Evidence;

void evidence_free(Evidence *held);

// Adds member k's rows, each predicted from all the others. The member keeps its variance.
void leave_rows_out(const Member *member, const Sample *sample, size_t k, Evidence *held);

// For rows in groups or in time: conditions the members' priors on the fitted rows of each trial,
// and predicts the rest as new rows. `held` starts zeroed.
Status backtest(const Member *members, size_t count, const Sample *sample, VecchiaSizes sizes,
                Evidence *held);

// The search fixes the covariance only up to a factor. The root of this one
// puts 95% of these rows inside the band. Without a backtest, `first` must keep its variance.
double amplitude_for(const Member *first, const Sample *sample, const Evidence *held,
                     size_t train_rows);

// The link's θ. The same goes for `first`.
double *link_for(const Member *first, const Sample *sample, const Evidence *held,
                 size_t train_rows);
