// Tools that run as a pipe does, but fail as one tool does.
#pragma once

#include "cli/child.h"
#include "cli/words.h"

// The first word of each is a tool's name.
pid_t tool_spawn(const Words *command, Streams streams);

// The tools start in turn, and none reads until all are ready to. A tool sees the end of its input
// only once the one before has succeeded, and a failure stops the rest. So there is one message,
// and bad usage shows before any work. Returns the exit status.
int pipeline_run(const Words *commands, size_t count, Streams ends);

// A tool's side of that. Both do nothing in a tool that was started in another way.
void pipeline_join(void);         // before it opens any file
void pipeline_wait_at_gate(void); // once it has checked all that it can without its input
