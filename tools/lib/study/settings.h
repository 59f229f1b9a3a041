// What a user may say about a study. The options for reading the file go to from-csv as given.
#pragma once

enum { SCALE_AUTO, SCALE_NONE, SCALE_LOG, SCALE_LOG1P };
extern const char *const SCALE_NAMES[];

typedef struct {
    const char *title; // the file's name
    const char *target, *positive, *group;
    const char *out;
    int task, scale;
    double test, level, cost_ratio;
} StudySettings;
