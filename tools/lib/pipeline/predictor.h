// A chain as its user sees it: their own columns go in, and come out with predictions in their own
// terms.
#pragma once

#include "pipeline/inputs.h"

typedef struct {
    Chain chain;
    Inputs inputs;
    Names classes;   // as typed, or none for regression; of two, the second is positive
    bool is_recoded; // so that the stages know the classes as 0 and 1
} Predictor;

// Unless all columns are wanted, the stages that decide are left out, and so is .sd where that
// saves time. A loss is taken on the learner's own scale, where a few large values do not outweigh
// the rest.
typedef enum { FOR_ALL_COLUMNS, FOR_PREDICTIONS, FOR_LOSSES } Purpose;

// Loads any stages that this build has, if check_lineage accepts them.
Status predictor_load(const char *path, Purpose purpose, Predictor *predictor);
Status predictor_adopt_file(ModelFile file, Purpose purpose, Predictor *predictor); // likewise
Predictor predictor_adopt_chain(Chain chain, Purpose purpose); // whose stages are ready to apply
void predictor_free(Predictor *predictor);

// The user's columns that it reads as features. A view.
Names predictor_features(const Predictor *predictor);

// How many rows to take at once, so that a wide encoding stays within bounds.
size_t predictor_batch_rows(const Predictor *predictor);

// Its encoders then read dates in this format, as well as in ISO 8601.
void predictor_read_dates_as(Predictor *predictor, const char *format);

// Gives the model's names to columns that are typed otherwise.
void predictor_match_headers(const Predictor *predictor, Table *table);

// Renames the target's column to .y, if it is there.
void predictor_find_target(const Predictor *predictor, Table *table);

// Refuses a positive label that is not the model's, and clears one that the model knows as typed.
void predictor_check_positive(const Predictor *predictor, Recoder *recoder);

// Puts .y on the predictions' scale, or its labels in the place of their codes.
void predictor_settle_target(const Predictor *predictor, Table *table);
size_t predictor_class_of(const Predictor *predictor, const char *label); // or ABSENT
