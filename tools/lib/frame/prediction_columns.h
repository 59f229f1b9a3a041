// From a prediction to a table's columns, and back. A `learner` is a name, or NULL.
#pragma once

#include "model/model.h"
#include "table/table.h"

// Replaces the learner's columns. Both predictions have all the table's rows, but `held_out` is
// zeroed if there was no cross-validation. Only a named learner writes .cv_prob.
Status put_prediction(Table *table, const char *learner, const Prediction *prediction,
                      const Prediction *held_out, const Names *names);

// The listed rows, or all of them if `rows` is NULL. Every cell must be in range.
double *read_sds(const Column *column, const size_t *rows, size_t count);
double *read_probabilities(const Column *column, const size_t *rows, size_t count);

// A row of probabilities for each listed row, from the learner's columns whose role is `start`
// and a label. The given labels come first, with 0 for one that has no column, and then the rest.
typedef struct {
    double *prob; // NULL if there is no such column
    size_t width;
    size_t columns; // that were read
} ClassProbabilities;

ClassProbabilities read_class_probabilities(const Table *table, const char *learner,
                                            const char *start, char *const *labels, size_t classes,
                                            const size_t *rows, size_t count);

// For the learner without a name: the labels that follow `start`, and a row of numbers for each
// listed row from exactly those columns.
Names labels_in_roles(const Table *table, const char *start);
double *require_class_probabilities(const Table *table, const char *start, const Names *names,
                                    const size_t *rows, size_t count);
double *require_class_scores(const Table *table, const char *start, const Names *names,
                             const size_t *rows, size_t count);
