// Finds a name among some, however it was typed: in any case, spacing or Unicode form.
#pragma once

#include "base/dictionary.h"

typedef struct {
    size_t count;
    char *const *names; // borrowed, and distinct
    Dictionary exact;
    // Made when the first text is not found exactly.
    Dictionary alike;
    char **folded;
    size_t *owner; // of each folded name, or ABSENT if several share it
} Lookup;

Lookup lookup_new(char *const *names, size_t count);
void lookup_free(Lookup *lookup);

// The name that the text is, or else the only one that it nearly matches, or else ABSENT.
size_t lookup_find(Lookup *lookup, const char *text);
