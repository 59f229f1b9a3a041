// The descriptors that a tool starts with.
#pragma once

#include <stdbool.h>

// Occupies any of stdin, stdout and stderr that is closed, so that no file takes its number and
// gets what was meant for it. Using one still fails.
void descriptors_guard(void);

// The tool opens its own files with close-on-exec, which no descriptor that it was given can have.
bool descriptor_is_given(int descriptor);
