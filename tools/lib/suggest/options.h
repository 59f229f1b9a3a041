// What suggest can be told, by its tool or through the library.
#pragma once

#include "stage/options.h"

typedef struct {
    NameList ranges;
    bool maximizes, minimizes, wants_best;
    size_t count, seed;
} SuggestSettings;

#define SUGGEST_DEFAULTS                                                                           \
    { .count = 1 }

extern const Option SUGGEST_OPTIONS[];

void suggest_check_options(const Options *given, bool has_candidates);
