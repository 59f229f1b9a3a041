// Writing metrics and curves as TSV, a group of rows at a time.
#pragma once

#include "base/remedy.h"
#include "score/settings.h"

#include <stdio.h>

// What came out as NaN. Thousands of groups may share the cause, so only the first is kept.
typedef struct {
    size_t groups;
    const char *group, *metric, *reason;
    Remedy remedy;
} Undefined;

typedef struct {
    FILE *out;
    const ScoreSettings *settings;
    size_t label_count;
    char *const *labels; // of the classes, if they have any
    bool has_header;
    Undefined undefined;
} ScoreSheet;

// `group` starts each line unless it is NULL, and must outlive the sheet. `rival` may be NULL.
void sheet_write(ScoreSheet *sheet, const char *group, const Scored *scored, const Scored *rival);

void sheet_warn_of_undefined(const ScoreSheet *sheet); // after the last group
