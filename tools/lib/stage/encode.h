// Turns text features into 0/1 columns and dates into years, and fills missing numbers.
#pragma once

#include "frame/roles.h"
#include "prep/encoding.h"
#include "stage/stage.h"

typedef struct {
    NameList categorical;    // whatever they look like
    bool marks_missing;      // numbers, in the columns whose train rows have gaps
    const char *date_format; // or NULL
} EncodeSettings;

extern const StageType ENCODE;

// The encodings of its features, or NULL for another kind of stage.
const Encoding *stage_encodings(const Stage *stage);

// An encoder then reads dates in this format, or in its own if that is NULL. It always reads ISO
// 8601 too. Any other stage is left as it is.
void read_new_dates_as(Stage *stage, const char *format);
