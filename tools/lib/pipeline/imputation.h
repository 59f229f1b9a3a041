// Multiple imputation. A row that lacks what the train rows all had is predicted once for each of
// the donors, and gets the mixture of those predictions.
#pragma once

#include "pipeline/predictor.h"
#include "prep/encoded.h"

// The cells of one column that need a donor.
typedef struct {
    size_t place;         // of the column in the table
    const double *values; // of the donors
    const char *texts[DONORS];
    bool *is_gap; // in each row
} Gaps;

typedef struct {
    Table *table;
    size_t count;
    Gaps *gaps;
} Imputation; // the caller sets the table, and leaves the rest zeroed

// Takes those of a column's cells that are missing, or unseen by indicators, if its encoding has
// donors. Each gets the first, so that the table can be predicted as it stands.
void imputation_add(Imputation *imputation, const Encoding *encoding, Column *column,
                    const Caution *cautions);

// Replaces the predictions of the rows that have gaps. `out` has the table's rows, and owns the
// arrays of those columns.
Status imputation_mix(const Imputation *imputation, const Predictor *predictor, Table *out);
void imputation_free(Imputation *imputation);
