// The course of every tool that fits: fit a stage on the table, or load one and stream.
#pragma once

#include "cli/tool.h"
#include "stage/stage.h"

void fitter_start(Tool *tool, int argc, char **argv); // tool_start, with --save and --load
// `report_path` is optional. Returns the exit status.
int fitter_run(const Tool *tool, StageType type, const void *settings, const char *report_path);
