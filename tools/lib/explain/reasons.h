// Why each row gets its prediction: interventional Shapley values (Lundberg and Lee 2017).
#pragma once

#include "pipeline/predictor.h"

typedef struct {
    size_t permutations;    // for each row, at least, unless its values are exact
    size_t background_rows; // at most, of those that are given
    size_t seed;
} ReasonSettings;

#define REASON_DEFAULTS                                                                            \
    { .permutations = 128, .background_rows = 100 }

// For each of the table's rows: .pred, .class if there are many, .base, .why=COLUMN, and predict's
// .positive_label and .caution. With no background it uses the model's, or else the table.
Table *reasons_table(const Predictor *predictor, const Table *table, const Table *background,
                     const ReasonSettings *settings);
