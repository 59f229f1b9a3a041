// What a study finds in the table before it fits anything.
#pragma once

#include "study/settings.h"
#include "table/table.h"

// Why the target is taken as it is.
typedef enum { AS_TOLD, AS_LABELS, AS_CODES, AS_COUNTS, AS_QUANTITY } Reading;

typedef struct {
    int kind; // as predicted_kind gives it
    Reading reading;
    size_t distinct; // values of the target
} StudyTask;

StudyTask task_of(const Table *source, const StudySettings *settings);

// Of the train rows' values.
typedef struct {
    double least, median, mean, greatest;
    double skew, log_skew; // the second is NaN unless all are positive
} Spread;

Spread spread_of(const Table *split);
// Settles SCALE_AUTO. A scale that some train row cannot take gives SCALE_NONE, as classes do.
int scale_of(const Table *split, int kind, int wanted);

// A feature, or a column that was set aside, as against one that the tools write.
bool is_users_column(const Column *column);
const char *users_name(const Column *column); // without the dots that set it aside
bool is_kept_copy(const Table *table, const Column *column);

size_t count_gaps(const Table *table, const Column *column);
size_t count_rows(const Table *table, int set); // that have a target
