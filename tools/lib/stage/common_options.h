// The options that every tool and every stage takes, and those that several do.
#pragma once

#include "stage/options.h"

enum { MOST_THREADS = 1024 };

typedef struct {
    RoleNames roles;
    const char *positive; // the label that .y is recoded to 1 for, or NULL
    size_t threads;       // 0 leaves their number as it is
    bool is_quiet;
} CommonSettings;

extern const Option COMMON_OPTIONS[];

extern const Option CATEGORY_OPTIONS[]; // of a NameList itself
extern const Option DATE_OPTIONS[];     // of a `const char *` itself
extern const Option POWER_OPTIONS[];    // of a double itself
