// A tool's description of itself, from its option table.
#pragma once

#include "cli/options.h"

#define KERNELPIPE_VERSION "0.1.0"

enum { MANUAL_HELP, MANUAL_SUMMARY, MANUAL_MAN, MANUAL_COMPLETION };

void manual_print(const Tool *tool, int form);
