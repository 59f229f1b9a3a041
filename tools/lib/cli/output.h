// Files that appear whole or not at all.
#pragma once

#include <stdio.h>

// Opens a temporary file that becomes `path` at outputs_commit, and vanishes on a failure or a
// signal. Refuses to replace `input`
// or another output. Links are followed; a device, a pipe or /dev/fd/N is written as it is.
FILE *output_open(const char *path, FILE *input);
void outputs_commit(void);

FILE *spool_open(void); // a nameless file in TMPDIR
void flush_or_fail(FILE *file, const char *name);
