// What a user may say about a study. The options that only its tools need are passed on as given.
#pragma once

#include "frame/roles.h"

enum { SCALE_AUTO, SCALE_NONE, SCALE_LOG, SCALE_LOG1P };
extern const char *const SCALE_NAMES[];

typedef struct {
    const char *title; // the file's name
    const char *target, *positive, *group, *time, *weight, *date_format;
    const char *out;
    NameList categorical, models;
    bool is_random;     // the test rows are random, whatever the checks find
    bool is_test_given; // so it overrules the table's own .set
    int task, scale;
    double test, level, cost_ratio;
    double minutes; // NaN for no limit
} StudySettings;
