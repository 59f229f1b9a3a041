// The course of every tool that is a stage: fit it on the table, or load one and stream.
#pragma once

#include "cli/tool.h"
#include "pipeline/step.h"

int fitter_main(const Tool *tool, const StageType *type, int argc, char **argv); // the exit status

// Its two halves, for a tool that has more to set up in between. The second frees the step.
Step *fitter_start(const Tool *tool, const StageType *type, int argc, char **argv);
int fitter_run(Step *step);

StepOutputs open_outputs(const Step *step); // its report and its grid
