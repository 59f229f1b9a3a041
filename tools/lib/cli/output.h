// Files that appear whole or not at all, and temporary ones that never outlast the tool.
#pragma once

#include <stdio.h>

// Opens a temporary file that becomes `path` at outputs_publish, and vanishes on a failure or a
// signal. Refuses to replace `input` or another output. Links are followed; a device, a pipe or
// /dev/fd/N is written as it is.
FILE *output_open(const char *path, FILE *input);
// Before stdout is written, the files go whole to the disk. They take their names after it, so that
// a failure in either leaves the old ones; or at once, if stdout is a pipe.
void outputs_commit(void);
void outputs_publish(void);

// The process's one temporary folder, which the first call makes: in `parent`, or in TMPDIR for
// NULL. It vanishes with all in it on a failure or a signal.
const char *scratch_folder(const char *parent);
void scratch_remove(void);

#define SPOOL_NAME "a temporary file in TMPDIR"
FILE *spool_open(void); // a nameless one
void flush_or_fail(FILE *file, const char *name);
