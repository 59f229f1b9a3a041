#include "base/jobs.h"

#include "base/memory.h"
#include "base/message.h"
#include "base/team.h"

#include <omp.h>

enum { THREADED_WORK = 50000, PIECES_A_THREAD = 4 };

// Within a job that has others beside it, and else 0.
static _Thread_local size_t own_pieces;

bool deserves_threads(size_t rows, size_t columns) {
    return (double)rows * (double)columns >= THREADED_WORK;
}

size_t threads_for(size_t rows, size_t columns) {
    return deserves_threads(rows, columns) && !omp_in_parallel() ? (size_t)omp_get_max_threads()
                                                                 : 1;
}

size_t pieces_wanted(void) {
    const size_t threads = team_size();
    return own_pieces > 0 ? own_pieces : threads > 1 ? PIECES_A_THREAD * threads : 1;
}

typedef struct {
    Job *job;
    void *context;
    size_t pieces; // that each job wants
} Shared;

typedef struct {
    const Shared *shared;
    size_t number;
} Call;

static void make_call(void *context) {
    const Call *call = context;
    stop_if_asked();
    call->shared->job(call->shared->context, call->number);
}

static bool try_job(void *context, size_t number, Failure *failure) {
    const Shared *shared = context;
    const size_t before = own_pieces;
    own_pieces = shared->pieces;
    const bool has_succeeded = defer_failure(make_call, &(Call){shared, number}, failure);
    own_pieces = before;
    return has_succeeded;
}

void parallel_for(Job *job, void *context, size_t count, bool side_by_side) {
    Shared shared = {.job = job, .context = context};
    if (!side_by_side || count < 2 || team_size() == 1) {
        for (size_t k = 0; k < count; k++)
            make_call(&(Call){&shared, k});
        return;
    }
    shared.pieces = max_size(pieces_wanted() / count, 1);
    Failure failure;
    const bool has_succeeded = team_run(try_job, &shared, count, &failure);
    stop_if_asked();
    if (!has_succeeded)
        fail_again(&failure);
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

typedef struct {
    RangeJob *job;
    void *context;
    size_t count, length;
} Ranges;

static void run_range(void *context, size_t number) {
    const Ranges *ranges = context;
    const size_t first = number * ranges->length;
    ranges->job(ranges->context, first, min_size(first + ranges->length, ranges->count));
}

void parallel_ranges(RangeJob *job, void *context, size_t count, size_t length) {
    Ranges ranges = {.job = job, .context = context, .count = count, .length = max_size(length, 1)};
    parallel_for(run_range, &ranges, (count + ranges.length - 1) / ranges.length, true);
}
