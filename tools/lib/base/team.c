// The outermost loop opens one OpenMP region, and every loop within it is listed while it has jobs
// left. An idle thread joins the oldest of those, whose jobs are the longest. OpenMP's tasks would
// not do: a thread that waits for them can neither help with theirs nor ask whether to stop.
#include "base/team.h"

#include "base/attempt.h"

#include <locale.h>
#include <omp.h>
#include <sched.h>
#include <stdatomic.h>
#include <time.h>

enum { POLLING_NANOSECONDS = 20000000, NANOSECONDS_A_SECOND = 1000000000 };

// An idle thread stays awake this long, since a short loop is over before a sleeper has woken.
static const double WAKEFUL_SECONDS = 3e-4;

typedef struct Loop Loop;

typedef struct {
    pthread_mutex_t lock; // over the list, and each loop's workers and failure
    Loop *oldest;
    atomic_size_t events; // a loop has opened or finished so many times
    pthread_cond_t on_event;
} Team;

struct Loop {
    CaughtJob *job;
    void *context;
    size_t count, workers;
    atomic_size_t next, first_failed;
    Failure *failure;
    Team *team;
    const Loop *outer; // one of whose jobs opened this one
    Loop *newer;
    // The opener's.
    Attempt *attempt;
    const Listener *listener;
    locale_t locale;
};

static _Thread_local const Loop *innermost;

size_t team_size(void) {
    return innermost || !omp_in_parallel() ? (size_t)omp_get_max_threads() : 1;
}

static void take_jobs(Loop *loop) {
    const Loop *before = innermost;
    innermost = loop;
    Failure failure;
    for (size_t k = 0; (k = loop->next++) < loop->count;) {
        if (k > loop->first_failed || loop->job(loop->context, k, &failure))
            continue;
        pthread_mutex_lock(&loop->team->lock);
        if (k < loop->first_failed) {
            loop->first_failed = k;
            *loop->failure = failure;
        }
        pthread_mutex_unlock(&loop->team->lock);
    }
    innermost = before;
}

// A guest reports no progress, since another thread's jobs may lie behind its own on the bar.
static void take_jobs_as_guest(Loop *loop) {
    Listener listener = *loop->listener;
    listener.progress = NULL;
    const Stretch own_stretch = progress_stretch();
    Attempt *own_attempt = join_attempt(loop->attempt);
    const Listener *own_listener = set_listener(&listener);
    const locale_t own_locale = uselocale(loop->locale);
    take_jobs(loop);
    uselocale(own_locale);
    set_listener(own_listener);
    join_attempt(own_attempt);
    progress_narrow(own_stretch, 0, 1);
}

static struct timespec next_poll(void) {
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    const long nanoseconds = time.tv_nsec + POLLING_NANOSECONDS;
    return (struct timespec){.tv_sec = time.tv_sec + nanoseconds / NANOSECONDS_A_SECOND,
                             .tv_nsec = nanoseconds % NANOSECONDS_A_SECOND};
}

// A listener may learn only on the caller's thread that it should stop the work, so a thread keeps
// asking while it waits. This and the next three are called with the lock held.
static void await_event(Team *team, const Listener *listener) {
    const size_t seen = team->events;
    pthread_mutex_unlock(&team->lock);
    if (listener->wants_stop)
        listener->wants_stop(listener->context);
    const double bedtime = omp_get_wtime() + WAKEFUL_SECONDS;
    while (team->events == seen && omp_get_wtime() < bedtime)
        sched_yield();
    pthread_mutex_lock(&team->lock);
    const struct timespec deadline = next_poll();
    if (team->events == seen)
        pthread_cond_timedwait(&team->on_event, &team->lock, &deadline);
}

static void announce_event(Team *team) {
    team->events++;
    pthread_cond_broadcast(&team->on_event);
}

static void leave(Loop *loop) {
    if (--loop->workers == 0)
        announce_event(loop->team);
}

// A thread that waits for a loop helps only within it, so it is free as soon as that has finished.
static Loop *unfinished_within(const Loop *whole) {
    for (Loop *loop = whole->team->oldest; loop; loop = loop->newer)
        for (const Loop *outer = loop; outer && loop->next < loop->count; outer = outer->outer)
            if (outer == whole)
                return loop;
    return NULL;
}

static void help_until_finished(const Loop *whole) {
    Team *team = whole->team;
    pthread_mutex_lock(&team->lock);
    while (whole->workers > 0) {
        Loop *loop = unfinished_within(whole);
        if (!loop) {
            await_event(team, whole->listener);
            continue;
        }
        loop->workers++;
        pthread_mutex_unlock(&team->lock);
        take_jobs_as_guest(loop);
        pthread_mutex_lock(&team->lock);
        leave(loop);
    }
    pthread_mutex_unlock(&team->lock);
}

static Loop **place_in_list(Team *team, const Loop *loop) {
    Loop **place = &team->oldest;
    while (*place != loop)
        place = &(*place)->newer;
    return place;
}

static void lead(Loop *loop) {
    Team *team = loop->team;
    pthread_mutex_lock(&team->lock);
    *place_in_list(team, NULL) = loop;
    announce_event(team);
    pthread_mutex_unlock(&team->lock);
    take_jobs(loop);
    pthread_mutex_lock(&team->lock);
    *place_in_list(team, loop) = loop->newer;
    leave(loop);
    pthread_mutex_unlock(&team->lock);
    help_until_finished(loop);
}

static void lead_new_team(Loop *loop) {
    Team team = {.lock = PTHREAD_MUTEX_INITIALIZER, .on_event = PTHREAD_COND_INITIALIZER};
    loop->team = &team;
#pragma omp parallel
    if (omp_get_thread_num() == 0)
        lead(loop);
    else
        help_until_finished(loop);
    loop->team = NULL;
}

bool team_run(CaughtJob *job, void *context, size_t count, Failure *failure) {
    Loop loop = {.job = job,
                 .context = context,
                 .count = count,
                 .workers = 1,
                 .first_failed = count,
                 .failure = failure,
                 .team = innermost ? innermost->team : NULL,
                 .outer = innermost,
                 .attempt = current_attempt(),
                 .listener = current_listener(),
                 .locale = uselocale((locale_t)0)};
    (loop.team ? lead : lead_new_team)(&loop);
    return loop.first_failed == count;
}
