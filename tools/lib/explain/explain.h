// What a model does with each of the user's columns, found by changing them and predicting again.
#pragma once

#include "frame/rows.h"
#include "pipeline/predictor.h"

typedef struct {
    int set;         // as rows_to_score takes it
    NameList weight; // a column, or none
    size_t most_rows, repeats, seed;
} ExplainSettings;

#define EXPLAIN_DEFAULTS                                                                           \
    { .set = SET_NOT_CHOSEN, .most_rows = 2000, .repeats = 3 }

// A row for each column, by falling importance: the rise in loss when it is shuffled
// (Breiman 2001).
Table *importance_table(const Predictor *predictor, const Table *table,
                        const ExplainSettings *settings);

// The mean prediction when every row is given each of some of the column's values (Friedman 2001).
Table *effect_table(const Predictor *predictor, const Table *table, const char *name,
                    const ExplainSettings *settings);
