// What a model knows of the table that it was fitted on, and how a new table is held against that.
#pragma once

#include "base/archive.h"
#include "base/dictionary.h"
#include "numeric/data.h"
#include "stage/target.h"

typedef struct {
    size_t p, classes; // no classes for regression, signed or not
    char **features, **labels;
    // Format 1 has none of these.
    Recoding recoding;
    size_t signs;            // 2 for signed regression
    char **sign_labels;      // of −1 and +1
    double *low, *high, *sd; // of each feature in the train rows
} Schema;

void schema_measure(Schema *schema, const Data *train); // the ranges, over every rank's rows
void schema_store(Archive *file, Schema *schema);
void schema_free(Schema *schema);

// How the batches of a new table depart from the schema.
typedef struct {
    size_t rows, *outside;  // for each feature, the rows far outside its range
    double *sums, *squares; // of its distance from the range's low end
    size_t label_count;     // distinct, counted only up to 3
    char *labels[3], *foreign;
} Departures;

void departures_add(Departures *departures, const Schema *schema, const Table *batch,
                    const double *x);
// Warns of them, or fails where the scores could pass for those of the other class.
void departures_judge(const Departures *departures, const Schema *schema);
void departures_free(Departures *departures);
