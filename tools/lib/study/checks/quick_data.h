// A split table's rows, as the quick learner takes them.
#pragma once

#include "study/checks/quick_learner.h"
#include "study/run/settings.h"

typedef struct {
    const Table *split; // the checks use the targets of its train rows only
    const StudySettings *settings;
    int kind;  // as predicted_kind gives it
    int scale; // not SCALE_AUTO
} CheckInput;

QuickData quick_data_of(const CheckInput *input, const size_t *rows, size_t count);
void quick_data_free(QuickData *data);

QuickFeature *quick_feature(const QuickData *data, const char *name); // or NULL

// Adds a date's hour, weekday and month, each only if the rows span several of its cycles. Returns
// whether it added any.
bool add_seasons(QuickData *data, const char *date);
