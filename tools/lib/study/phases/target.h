// How the target is modelled: as classes or as values, on which scale, and by which loss.
#pragma once

#include "study/run/settings.h"

// Why the target is taken as it is.
typedef enum { AS_GIVEN, AS_LABELS, AS_CLASS_CODES, AS_COUNTS, AS_QUANTITY } TaskReason;

typedef struct {
    int kind; // as predicted_kind gives it
    TaskReason reason;
    size_t distinct; // values of the target
} StudyTask;

StudyTask task_of(const Table *source, const StudySettings *settings);
const char *task_warning(const StudyTask *task); // NULL unless another task is plausible

typedef struct {
    double min, median, mean, max;
    double skew, log_skew; // the second is NaN unless all values are positive
    double zeros;          // their share
    double low_positive;   // the first decile of the values above 0
    bool are_whole;
} TargetSummary;

TargetSummary summarize_target(const Table *split); // of the train rows
// Settles SCALE_AUTO. A scale that some train row cannot take gives SCALE_NONE, as classes do.
int choose_scale(const Table *split, int kind, int wanted);
// Settles FIT_AUTO, for a target of values.
int choose_loss(const Table *split, const StudySettings *settings);
bool has_negative_target(const Table *table); // in any row
