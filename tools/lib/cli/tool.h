// How every tool starts and ends.
#pragma once

#include "cli/options.h"

#include <stdio.h>

// Adds a group of options to the tool's own.
void tool_add_options(Tool *tool, const Option *group);

// Adds the common options and parses. --help and its kin print, and exit.
void tool_start(Tool *tool, int argc, char **argv);

FILE *tool_input(void); // --input, or stdin
const char *tool_input_name(void);

int tool_finish(void); // checks the last write, and returns the exit status
