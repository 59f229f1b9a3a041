// How every tool starts and ends.
#pragma once

#include "base/status.h"
#include "cli/options.h"

#include <stdio.h>

// Adds the common options and parses. --help and its kin print, and exit.
void tool_start(Tool *tool, int argc, char **argv);

FILE *tool_input(void); // --input, or stdin
const char *tool_input_name(void);

// A side file, as in output.h; NULL for no path, and on later ranks.
FILE *tool_output(const char *path);

void require_success(Status status); // or ends the tool
int tool_finish(void);               // checks the last write, and returns the exit status
