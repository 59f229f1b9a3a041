// Every type of stage, by the name of its tool, which is what a model file records.
// A tool that knows its own type does not ask here, and so links no other's libraries.
#pragma once

#include "stage/stage.h"

Status stage_load_any(const char *path, Stage *stage); // as it was saved
StageType stage_type_named(const char *tool);          // its `methods` are NULL if there is none
