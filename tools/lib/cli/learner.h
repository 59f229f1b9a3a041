// What the learners' tools share: their common options, and lists of values as a grid.
#pragma once

#include "cli/fitter.h"

// The tool's options point into `settings`, which are the type's. `check`, if there is one, looks
// at them once they are parsed. Returns the exit status.
int learner_main(Tool *tool, const ModelType *type, const void *settings, void (*check)(void),
                 int argc, char **argv);
