// What drift can be told, by its tool or through the library.
#pragma once

#include "stage/common_options.h"

typedef struct {
    bool judges_each;
    NameList group, time, categorical;
    RoleNames roles; // whose target and ignored columns are not compared
    const char *date_format;
    size_t permutations, seed;
} DriftSettings;

#define DRIFT_DEFAULTS                                                                             \
    { .permutations = 999 }

extern const Option DRIFT_OPTIONS[];

// For a struct in which the settings lie at that offset.
#define DRIFT_OPTION_GROUPS(offset)                                                                \
    {DRIFT_OPTIONS, offset}, {CATEGORY_OPTIONS, (offset) + offsetof(DriftSettings, categorical)},  \
    {                                                                                              \
        DATE_OPTIONS, (offset) + offsetof(DriftSettings, date_format)                              \
    }

void drift_check_options(const Options *given);
