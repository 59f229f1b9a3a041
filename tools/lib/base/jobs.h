// Sharing work among threads.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Whether a matrix of that size, with an exponential or so in each entry, is worth waking them for.
bool deserves_threads(size_t rows, size_t columns);
size_t threads_for(size_t rows, size_t columns); // all of them if it is and they are free; else 1

// One of several independent jobs, such as a fit's folds or its pairs of classes.
typedef void Job(void *context, size_t number);

// Runs them in turn, or side by side. A job may have loops of its own, which idle threads join.
// Within jobs that are side by side, though, BLAS and any other OpenMP region get one thread.
//
// The threads share the caller's attempt, listener and locale, and the failure of the
// lowest-numbered job reaches the caller. The body of any other OpenMP region must not allocate,
// free, fail or warn.
void parallel_for(Job *job, void *context, size_t count, bool side_by_side);
// The same, and each job gets an equal share of the present stretch of the progress bar.
void run_jobs(Job *job, void *context, size_t count, bool side_by_side);

// Cuts the numbers below `count` into ranges of `length`, and runs those side by side.
typedef void RangeJob(void *context, size_t first, size_t end);
void parallel_ranges(RangeJob *job, void *context, size_t count, size_t length);

// For work that costs more the finer it is cut: how many pieces would keep the threads busy, given
// the loops that it is in. That depends on the number of threads, and never on their timing.
size_t pieces_wanted(void);
