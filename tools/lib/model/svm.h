// Support vector classification and regression: one solver, without and with an ε.
#pragma once

#include "model/svm_settings.h"

// Regression and two classes have one part. More classes have a machine for each pair, and a
// part for each class, holding its support vectors' share of the machines that it is in.
typedef struct {
    size_t part_count;
    Expansion *parts;
    size_t support_vectors, iterations;
    double objective; // of the dual in dual.h, summed over the machines
    // For a warm start: a row for each train row, a column for each output.
    Matrix beta;
    double *fitted; // the train rows' predictions, or NULL
} Svm;

extern const ModelType SVM, SVR;
