#include "base/jobs.h"

#include "base/attempt.h"

#include <locale.h>
#include <omp.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <time.h>

enum { THREADED_WORK = 50000, POLLING_NANOSECONDS = 20000000, NANOSECONDS_A_SECOND = 1000000000 };

bool deserves_threads(size_t rows, size_t columns) {
    return (double)rows * (double)columns >= THREADED_WORK && !omp_in_parallel();
}

size_t threads_for(size_t rows, size_t columns) {
    return deserves_threads(rows, columns) ? (size_t)omp_get_max_threads() : 1;
}

typedef struct {
    Job *job;
    void *context;
    size_t number;
} Call;

static void make_call(void *context) {
    const Call *call = context;
    stop_if_asked();
    call->job(call->context, call->number);
}

static struct timespec next_poll(void) {
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    const long nanoseconds = time.tv_nsec + POLLING_NANOSECONDS;
    return (struct timespec){.tv_sec = time.tv_sec + nanoseconds / NANOSECONDS_A_SECOND,
                             .tv_nsec = nanoseconds % NANOSECONDS_A_SECOND};
}

// A listener may learn only on the caller's thread that it should stop the work, so that thread
// keeps asking until the others have finished their jobs.
static void poll_until_done(sem_t *finished) {
    sem_post(finished);
    for (int running = omp_get_num_threads(); omp_get_thread_num() == 0 && running > 0;) {
        const struct timespec deadline = next_poll();
        if (sem_timedwait(finished, &deadline) == 0)
            running--;
        else
            stop_if_asked();
    }
}

// Jobs after one that has failed are skipped, but none before it, so the same failure is raised
// whichever thread comes first.
static void run_on_threads(Job *job, void *context, size_t count) {
    Attempt *attempt = current_attempt();
    const Listener *listener = current_listener();
    const locale_t locale = uselocale((locale_t)0);
    sem_t finished;
    sem_init(&finished, 0, 0);
    atomic_size_t first_failed = count;
    Failure first;
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
#pragma omp parallel
    {
        Attempt *own_attempt = join_attempt(attempt);
        const Listener *own_listener = set_listener(listener);
        const locale_t own_locale = uselocale(locale);
        Failure failure;
#pragma omp for schedule(dynamic) nowait
        for (size_t k = 0; k < count; k++) {
            Call call = {.job = job, .context = context, .number = k};
            if (k > first_failed || defer_failure(make_call, &call, &failure))
                continue;
            mutex_lock(&mutex);
            if (k < first_failed) {
                first_failed = k;
                first = failure;
            }
            mutex_unlock();
        }
        if (listener->wants_stop)
            poll_until_done(&finished);
        uselocale(own_locale);
        set_listener(own_listener);
        join_attempt(own_attempt);
    }
    sem_destroy(&finished);
    stop_if_asked();
    if (first_failed < count)
        fail_again(&first);
}

// An `if` clause would not do: loops nested in an idle region start their threads anew each time.
void parallel_for(Job *job, void *context, size_t count, bool side_by_side) {
    if (side_by_side && count > 1 && !omp_in_parallel())
        run_on_threads(job, context, count);
    else
        for (size_t k = 0; k < count; k++)
            make_call(&(Call){.job = job, .context = context, .number = k});
}

typedef struct {
    Job *job;
    void *context;
    size_t count;
    Stretch whole;
} Parts;

static void run_part(void *context, size_t number) {
    const Parts *parts = context;
    progress_part(parts->whole, number, parts->count);
    parts->job(parts->context, number);
}

void run_jobs(Job *job, void *context, size_t count, bool side_by_side) {
    Parts parts = {.job = job, .context = context, .count = count, .whole = progress_stretch()};
    parallel_for(run_part, &parts, count, side_by_side);
}
