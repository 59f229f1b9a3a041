// The list of what a study wrote, by which the next one knows that it would destroy nothing else.
#pragma once

#include <stddef.h>

// Both go through the entries of the current folder that are named, and all that is in them.
void inventory_write(const char *const *entries, size_t count);
// Fails if one was not written by a study, or has been changed since. `out` names the folder.
void inventory_check(const char *const *entries, size_t count, const char *out);
