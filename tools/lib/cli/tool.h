// How every tool starts and ends.
#pragma once

#include "cli/manual.h"
#include "frame/labels.h"
#include "frame/recoding.h"
#include "frame/schema.h"
#include "stage/common_options.h"

#include <stdio.h>

// Parses the tool's options into `settings`, and those of every tool. --help and its kin print, and
// exit.
const Options *tool_start(const Tool *tool, void *settings, int argc, char **argv);
// The same, for options that have been gathered already, the common ones among them.
void tool_start_with(const Tool *tool, Options *options, const CommonSettings *common, int argc,
                     char **argv);

const Options *tool_options(void);
const CommonSettings *tool_common(void);
char **tool_trailing(size_t *count);
void tool_heed(const CommonSettings *common); // sets the threads, and how much is said

Recoder *tool_recoder(void);        // of the input's target, by --positive
void rename_as_given(Table *table); // by --target, --ignore and --keep
void recode_as_given(Table *table); // a whole table

FILE *tool_input(void); // --input, or stdin
const char *tool_input_name(void);
// A side file, as in output.h; NULL for no path, and on later ranks.
FILE *tool_output(const char *path);

int tool_finish(void); // checks the last write, and returns the exit status
