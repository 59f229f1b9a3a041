// From a user's file to a recommended model and a report, by running the other tools.
#pragma once

#include "study/run/settings.h"

#include <stdio.h>

// Also writes the scoreboard to `out`.
void study_run(const StudySettings *settings, FILE *out);
// Only looks for time, groups and leaks, and writes what it finds to `out`.
void study_check(const StudySettings *settings, FILE *out);
