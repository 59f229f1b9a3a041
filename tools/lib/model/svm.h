// Support vector classification and regression. Row i's cost is C times its weight.
#pragma once

#include "kernel/expansion.h"

typedef struct {
    double cost, epsilon, tolerance, cache_megabytes;
} SvmSettings;

// Regression and two classes have one part. More classes have a machine for each pair, and a
// part for each class, holding its support vectors' share of the machines that it is in.
typedef struct {
    size_t part_count;
    Expansion *parts;
    size_t support_vectors, iterations;
    double objective; // of the dual in dual.h, summed over the machines
} Svm;

void svm_fit(Svm *svm, const Data *data, const Kernel *kernel, const SvmSettings *settings);
double svm_bias(const Svm *svm); // of a model of one part, about the features' own origin
Prediction svm_predict(const Svm *svm, const double *x, size_t rows);
void svm_free(Svm *svm);
