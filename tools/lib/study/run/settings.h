// What a user may say about a study. The options that only its tools need are passed on as given.
#pragma once

#include "frame/roles.h"
#include "frame/schema.h"

enum { SCALE_AUTO, SCALE_NONE, SCALE_LOG, SCALE_LOG1P };
extern const char *const SCALE_NAMES[];

enum { FIT_AUTO, FIT_SQUARED, FIT_POISSON, FIT_TWEEDIE };
extern const char *const FIT_LOSS_NAMES[];
#define TWEEDIE_POWER "1.5"

typedef struct {
    const char *title; // the file's name
    const char *target, *positive, *group, *time, *weight, *exposure, *date_format;
    const char *out;
    NameList categorical, models;
    bool is_random;     // the test rows are random, whatever the checks find
    bool is_test_given; // so it overrules the table's own .set
    int task, scale, loss;
    double test, level, cost_ratio;
    double minutes; // NaN for no limit
} StudySettings;

// Whether the options say that the target is a count or an amount.
static inline bool asks_for_log_link(const StudySettings *settings) {
    return settings->exposure || settings->task == TASK_COUNT || settings->loss == FIT_POISSON ||
           settings->loss == FIT_TWEEDIE;
}
