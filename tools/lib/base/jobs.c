#include "base/jobs.h"

#include "base/message.h"

#include <omp.h>

enum { THREADED_WORK = 50000 };

bool deserves_threads(size_t rows, size_t columns) {
    return (double)rows * (double)columns >= THREADED_WORK && !omp_in_parallel();
}

size_t threads_for(size_t rows, size_t columns) {
    return deserves_threads(rows, columns) ? (size_t)omp_get_max_threads() : 1;
}

// An `if` clause would not do: loops nested in an idle region start their threads anew each time.
void run_jobs(Job *job, void *context, size_t count, bool side_by_side) {
    const Stretch whole = progress_stretch();
    if (side_by_side && count > 1 && !omp_in_parallel()) {
#pragma omp parallel for schedule(dynamic)
        for (size_t k = 0; k < count; k++) {
            progress_part(whole, k, count);
            job(context, k);
        }
        return;
    }
    for (size_t k = 0; k < count; k++) {
        progress_part(whole, k, count);
        job(context, k);
    }
}
