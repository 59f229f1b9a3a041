// Turns text features into 0/1 columns and dates into years, and fills missing numbers.
#pragma once

#include "frame/roles.h"
#include "stage/stage.h"

typedef struct {
    NameList categorical;    // whatever they look like
    bool marks_missing;      // numbers, in the columns whose train rows have gaps
    const char *date_format; // or NULL
} EncodeSettings;

extern const StageType ENCODE;

// If the stage is an encoder that reads that column as dates, their format; else NULL.
const char *encoded_date_format(const Stage *stage, const char *name);
