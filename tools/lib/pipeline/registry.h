// Every type of stage, by the name of its tool, which is what a model file records.
// A tool that knows its own type does not ask here, and so links no other's libraries.
#pragma once

#include "stage/stage.h"

const StageType *stage_type_named(const char *tool); // or NULL
char *stage_type_list(const char *gap);              // their tools, with that between them
