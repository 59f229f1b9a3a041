// Running other programs, with no shell in between.
#pragma once

#include <sys/types.h>

enum { INHERITED = -1, NOT_FOUND = 127 };

typedef struct {
    int in, out, err; // descriptors, or INHERITED
} Streams;

// `words` end with NULL, and the first is a path or a name on the PATH. The child does not outlive
// this process, and exits with NOT_FOUND if it cannot be run.
pid_t child_start(char *const *words, Streams streams);

int child_wait(pid_t child); // its exit status, or 128 plus the signal that ended it

static inline int child_run(char *const *words, Streams streams) {
    return child_wait(child_start(words, streams));
}

char *tool_path(const char *name); // of another of the tools
