// A step runs one tool from one file to another, and records its command in OUT.cmd.
#pragma once

#include "study/run/words.h"

typedef struct {
    const char *in, *out; // `in` is NULL for the study's own input
    Words *warnings;      // optional: collects the tool's warnings, without its name
    bool keeps_notes;     // among them
    double deadline;      // optional: when the tool is stopped, by omp_get_wtime
} StudyStep;

const char *step_try(Words command, StudyStep step); // returns NULL, or the tool's error
void step_run(Words command, StudyStep step);        // an error ends the study
const Table *step_read(Words command,
                       StudyStep step); // likewise, and reads its output into the pool
