// How much work each part of the stack gets, for a table's size and the user's effort.
#pragma once

#include "gp/auto/ensemble.h"
#include "model/network.h"

enum { MOST_EFFORT = 3 };

typedef struct {
    size_t effort, seed; // the effort is from 1
    bool has_only_kernels;
    bool keeps_outliers;
} StackSettings;

typedef struct {
    EnsemblePlan kernels;
    size_t tree_slowness; // the trees take so many times the rounds, each that much smaller; 0 for
                          // none
    size_t tree_folds;    // how many of the folds get a model, unless the rows are in time
    NetworkSettings networks; // whose count may be 0
} StackPlan;

StackPlan stack_plan(const TrainRows *train, StackSettings settings);
