// A model's handle as its file.
#pragma once

#include "api/handles.h"

char *model_text(const KpModel *model); // within a call
