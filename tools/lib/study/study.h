// From a user's file to a recommended model and a report, by running the other tools.
#pragma once

#include "study/settings.h"

#include <stdio.h>

// Also writes the scoreboard to `out`, once the folder is in place.
void study_run(const StudySettings *settings, FILE *out);
