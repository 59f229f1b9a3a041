// Gradient boosting and random forests.
#pragma once

#include "model/booster.h"
#include "model/loss.h"

extern const char *const TREE_METHOD_NAMES[];

// The depth and the shares that are left open depend on the method.
#define TREES_DEFAULTS                                                                             \
    {                                                                                              \
        .method = TREES_BOOST, .loss = LOSS_BY_TARGET, .power = DEFAULT_POWER, .trees = 300,       \
        .depth = SIZE_MAX, .bins = 256, .rate = 0.05, .min_leaf = 1, .row_share = NAN,             \
        .column_share = NAN                                                                        \
    }

extern const ModelType TREES; // of TreeSettings; its model is a Trees
// Its variant, for settings that stop early. Any count of SIZE_MAX and number of NaN is left open.
extern const ModelType STOPPED_TREES;

// What the two share.
Task trees_task(const void *given);
bool trees_review(const void *settings, const void *model, const Diagnostics *diagnostics);
