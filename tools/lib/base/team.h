// The threads behind base/jobs.h, and how they find their next job.
#pragma once

#include "base/message.h"

size_t team_size(void); // the threads that could join a loop that began here

// Returns false, and fills `failure`, in place of failing.
typedef bool CaughtJob(void *context, size_t number, Failure *failure);

// Jobs after one that has failed are skipped, but none before it, so the failure is the same
// whichever thread comes first.
bool team_run(CaughtJob *job, void *context, size_t count, Failure *failure);
