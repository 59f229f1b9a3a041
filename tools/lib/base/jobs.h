// Independent jobs of one kind, such as a fit's folds or its pairs of classes.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef void Job(void *context, size_t number);

// Runs them in turn, each with every thread, or side by side with one thread each. They share the
// present stretch of the progress bar.
void run_jobs(Job *job, void *context, size_t count, bool side_by_side);
