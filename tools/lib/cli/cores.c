#include "cli/cores.h"

#include "base/cgroup.h"

#include <omp.h>
#include <sched.h>
#include <stdbool.h>

static cpu_set_t given_cores;
static bool knows_given_cores;

static void note_given_cores(void) {
    knows_given_cores = sched_getaffinity(0, sizeof given_cores, &given_cores) == 0;
}

__attribute__((section(".preinit_array"),
               used)) static void (*const BEFORE_LIBRARIES)(void) = note_given_cores;

void cores_unpin(void) {
    if (knows_given_cores)
        sched_setaffinity(0, sizeof given_cores, &given_cores);
}

void cores_heed_quota(void) {
    const int limit = cgroup_thread_limit();
    if (limit < omp_get_max_threads())
        omp_set_num_threads(limit);
}
