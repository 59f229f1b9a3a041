// One row's conditioning set in Vecchia's approximation: its neighbours among the train rows, and
// the workspace of their small system. Vecchia's posterior and likelihood both solve these.
#pragma once

#include "gp/training_set.h"

static const size_t NOT_A_TRAIN_ROW = SIZE_MAX;

typedef struct {
    const TrainingSet *train;
    size_t count, *rows; // the neighbours, which the caller sets
    TrainingSet local;   // their rows, and then the row's own
    Points points;       // of those
    double *w;           // each neighbour's weight in the row's mean
    Matrix workspace;
} ConditioningSet;

ConditioningSet conditioning_set_new(const TrainingSet *train, size_t most_neighbors);
void conditioning_set_free(ConditioningSet *set);

// Returns, in the workspace, the lower triangle of the covariance of the neighbours' targets and of
// one last value: the target of the train row `self`, or else the latent function at x.
Matrix conditioning_covariance(ConditioningSet *set, const double *x, size_t self);

// Factors that matrix C, sets the weights, and returns the last value's conditional variance, or
// NaN if C is singular. `y` is optional: it has a value for each neighbour, and becomes C⁻¹y.
double conditioning_solve(const ConditioningSet *set, double *y);
