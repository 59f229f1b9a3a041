// The way from the host program into our code and back, which every entry point that can fail
// takes.
#pragma once

#include "api/kernelpipe.h"
#include "base/message.h"

// Runs the work as an attempt (base/attempt.h), in the C locale and with the threads and the
// listener that the host has chosen. The work must only read older objects, and sets the caller's
// result as its last step.
KpStatus api_call(Work *work, void *context);

// Within a call: bad usage if the pointer is NULL.
void require_argument(const void *pointer, const char *name);
// Within a call: the number of threads from here on, or 0 for the call's own.
void call_use_threads(size_t threads);

// A failed call leaves NULL as its result.
#define CLEAR_RESULT(result) ((result) ? (void)(*(result) = NULL) : (void)0)
