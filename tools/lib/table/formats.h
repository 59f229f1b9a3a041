// Input that is not what the reader takes, and what to do about it. Each check looks at the first
// lines of a text, of which the very first has the number `line`.
#pragma once

#include <stdio.h>

enum { SAMPLED_BYTES = 1 << 16 };

_Noreturn void fail_as_empty(const FILE *file, const char *name, const char *expected);

void refuse_other_formats(const char *text, size_t line); // ARFF, JSON and LIBSVM

// For text that would be one column. Stops if it plainly has several, and warns if it may have.
void check_for_blank_columns(const char *text, char comment);
