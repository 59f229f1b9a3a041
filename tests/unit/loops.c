// Loops within loops, on more threads than there may be cores.
#include "base/attempt.h"
#include "base/jobs.h"
#include "expect.h"

#include <omp.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>

enum { OUTER = 3, MIDDLE = 5, INNER = 100, RANGE = 7, THREADS = 16, PATIENT_SECONDS = 60 };

static void count_range(void *counts, size_t first, size_t end) {
    for (size_t k = first; k < end; k++)
        ((atomic_int *)counts)[k]++;
}

static void count_middle(void *counts, size_t k) {
    parallel_ranges(count_range, (atomic_int *)counts + k * INNER, INNER, RANGE);
}

static void count_outer(void *counts, size_t k) {
    parallel_for(count_middle, (atomic_int *)counts + k * MIDDLE * INNER, MIDDLE, true);
}

static void check_each_runs_once(void) {
    atomic_int counts[OUTER * MIDDLE * INNER] = {0};
    parallel_for(count_outer, counts, OUTER, true);
    for (size_t k = 0; k < LENGTH(counts); k++)
        EXPECT(counts[k] == 1, "job %zu ran %d times", k, counts[k]);
}

typedef struct {
    atomic_int arrived, met;
} Meeting;

static void wait_for_all(void *context, size_t k) {
    (void)k;
    Meeting *meeting = context;
    const double deadline = omp_get_wtime() + PATIENT_SECONDS;
    meeting->arrived++;
    while (meeting->arrived < THREADS && omp_get_wtime() < deadline)
        sched_yield();
    meeting->met += meeting->arrived == THREADS && omp_get_wtime() < deadline;
}

static void call_meeting(void *meeting, size_t k) {
    if (k == 1)
        parallel_for(wait_for_all, meeting, THREADS, true);
}

static void fail_late(void *outer, size_t k) {
    if (*(size_t *)outer > 0 && k > 2)
        fail("job %zu of %zu", k, *(size_t *)outer);
}

static void fail_within(void *unused, size_t k) {
    (void)unused;
    parallel_for(fail_late, &k, INNER, true);
}

static void fail_nested(void *unused) {
    parallel_for(fail_within, unused, OUTER, true);
}

int main(void) {
    for (int threads = 1; threads <= THREADS; threads *= 2) {
        omp_set_num_threads(threads);
        for (size_t repeat = 0; repeat < 10; repeat++) {
            check_each_runs_once();
            Failure failure = {0};
            EXPECT(!attempt(fail_nested, NULL, &failure) && !strcmp(failure.text, "job 3 of 1"),
                   "%d threads: '%s'", threads, failure.text);
        }
    }
    Meeting meeting = {0};
    parallel_for(call_meeting, &meeting, 2, true);
    EXPECT(meeting.met == THREADS, "only %d threads met in an inner loop", meeting.met);
    return failures > 0;
}
