// The course of a stage's tool that needs OpenBLAS, as every learner does.
#pragma once

#include "cli/fitter.h"

int learner_main(const Tool *tool, const StageType *type, int argc, char **argv); // as fitter_main
