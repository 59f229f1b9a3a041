// A study's steps. Each runs one tool from one file to another, in the current folder.
#pragma once

#include "base/message.h"
#include "cli/words.h"

// What the tools said, without their names.
typedef Words Remarks;

char *listed(const Words *words); // between commas, and cut short if there are very many

double seconds_now(void); // by a clock that is never set

Words command_of(const char *format, ...) PRINTF_LIKE; // of no user's text

// `in` is NULL for the study's own input. The tool's warnings go to `remarks`, if there are any,
// and so do its notes if `keeps_notes`.
typedef struct {
    const char *in, *out;
    Remarks *remarks;
    bool keeps_notes;
} Step;

// Frees the command, and records it in OUT.cmd. Returns NULL, or the error.
char *step_try_and_free(Words command, Step step);
char *step_try_within(Words command, Step step, double seconds); // stops it after that long
void step_run_and_free(Words command, Step step);                // an error ends the study
