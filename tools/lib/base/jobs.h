// Sharing work among threads.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Whether a matrix of that size, with an exponential or so in each entry, is worth waking them for.
bool deserves_threads(size_t rows, size_t columns);
size_t threads_for(size_t rows, size_t columns); // all of them if it is, and else 1

// One of several independent jobs, such as a fit's folds or its pairs of classes.
typedef void Job(void *context, size_t number);

// Runs them in turn, each with every thread, or side by side with one thread each. The threads
// share the caller's attempt, listener and locale, and the failure of the lowest-numbered job
// reaches the caller. The body of any other OpenMP region must not allocate, free, fail or warn.
void parallel_for(Job *job, void *context, size_t count, bool side_by_side);
// The same, and each job gets an equal share of the present stretch of the progress bar.
void run_jobs(Job *job, void *context, size_t count, bool side_by_side);
