// One feature's standardisation: (value − mean)/sd, of the value itself or of its mid-rank
// quantile among the fitted values.
#pragma once

#include "prep/profile.h"

typedef struct {
    double mean, sd;
    size_t count;            // distinct values; 0 unless by rank
    double *values, *shares; // rising, and the share of the fitted values up to and at each
    Profile profile;         // of the values, which scaler_fit leaves to its caller
} Scaler;

Scaler scaler_fit(const double *values, size_t count, bool by_rank);
double scaler_apply(const Scaler *scaler, double value);
// The range of the values, given that of what they became, if it can be told.
Profile scaler_range_before(const Scaler *scaler, const Profile *after);
void scaler_free(Scaler *scaler);
