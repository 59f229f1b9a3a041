// Catching a failure, with nothing leaked.
#pragma once

#include "base/message.h"

// Runs `work`. If that fails, releases every block and tracked resource that it acquired and still
// held, fills `failure` and returns false. If not, they pass to the enclosing attempt, if any.
//
// An older object that the work only read is as good as before. One that it changed, such as a
// table that gained a column, may now point to freed memory, and must be neither used nor freed.
// So either make or copy such an object within the work, or call fail_again, up to the attempt that
// made it. A block that is resized stays with the attempt that first allocated it.
bool attempt(Work *work, void *context, Failure *failure);

// Closes or frees a resource. It must not fail, nor use base/memory.h.
typedef void Release(void *resource);

// Has a resource released if the present attempt fails, before any block is freed. It must not lie
// on the stack. Returns the resource, and fails for lack of memory if that is NULL.
void *track(void *resource, Release *how) __attribute__((returns_nonnull));
void release(void *resource, Release *how); // now, unless it is NULL
Release close_file;

// For base/memory.c and base/jobs.c.
typedef struct Attempt Attempt;
Attempt *current_attempt(void);
Attempt *join_attempt(Attempt *shared); // returns the one that this thread has left
void *tracked_realloc(void *block, size_t bytes);
