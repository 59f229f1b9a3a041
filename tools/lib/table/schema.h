// What a table remembers of the meaning of its columns. frame/ infers each part when it is first
// needed, and the table forgets a part when a column that it rests on changes.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t numbers, texts; // cells of each kind; missing cells are neither
    size_t distinct;       // numbers, counted only up to 3
    double values[3];      // those numbers
} ValueCounts;

typedef enum { COLUMN_UNKNOWN, COLUMN_NUMBER, COLUMN_CATEGORY, COLUMN_INDICATOR } ColumnKind;

typedef struct {
    ColumnKind kind;
    ValueCounts counts; // in the train rows
    const char *level;  // of an indicator: the end of its name, which is SOURCE=LEVEL
} ColumnSchema;

typedef struct {
    bool is_known;
    int asked;  // the task that the user named, or TASK_BY_TARGET
    int stated; // that, or else the one in .fit_task, or else TASK_BY_TARGET
    int kind;   // what the predictions are of
} TaskSchema;

// What came of naming a positive label. It is zeroed if none was named.
typedef struct {
    const char *positive;
    const char *negative; // the only other label, or NULL
    bool is_recoded;      // .y has become 1 and 0; otherwise it was right as it stood
    bool had_codes;       // 0 or 1 was among the labels as they were typed
    bool is_reversed;     // the positive label is the lesser of two
    bool has_many_negatives;
} LabelSchema;
