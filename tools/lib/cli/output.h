// Files that appear whole or not at all, and temporary ones that never outlast the tool.
#pragma once

#include <stdio.h>

// Opens a temporary file that becomes `path` at outputs_commit, and vanishes on a failure or a
// signal. Refuses to replace `input` or another output. Links are followed; a device, a pipe or
// /dev/fd/N is written as it is.
FILE *output_open(const char *path, FILE *input);
void outputs_commit(void);

// The process's one temporary folder, which the first call makes: in `parent`, or in TMPDIR for
// NULL. It vanishes with all in it on a failure or a signal.
const char *scratch_folder(const char *parent);
void scratch_remove(void);

#define SPOOL_NAME "a temporary file in TMPDIR"
FILE *spool_open(void); // a nameless one
void flush_or_fail(FILE *file, const char *name);
