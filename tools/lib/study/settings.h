// What a user may say about a study. The options for reading the file go to from-csv as given.
#pragma once

#include <stdbool.h>

enum { SCALE_AUTO, SCALE_NONE, SCALE_LOG, SCALE_LOG1P };
extern const char *const SCALE_NAMES[];

typedef struct {
    const char *title; // the file's name
    const char *target, *positive, *group, *time, *weight;
    const char *out;
    bool is_random; // holds rows out at random, whatever it finds
    int task, scale;
    double test, level, cost_ratio;
    double minutes; // NaN for no limit
} StudySettings;
