// Tools that run as a pipe does, but fail as one tool does.
#pragma once

#include "cli/child.h"
#include "cli/words.h"

#include <stdio.h>

// The first word of each is a tool's name.
pid_t tool_spawn(const Words *command, Streams streams);

// A tool starts only once the one after it is ready to read, and sees the end of its input only
// once the one before has succeeded. A failure stops the rest. So there is one message, and bad
// usage shows before any work. Returns the exit status.
int pipeline_run(const Words *commands, size_t count, FILE *in, FILE *out);

// A tool's side of that, once it has checked all that it can without its input.
void pipeline_say_ready(void);
