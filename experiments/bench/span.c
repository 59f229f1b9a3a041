// Stands in for base/team.c, to measure how finely a tool divides its work for 16 threads. It runs
// every job on one, and writes to stderr the seconds of the whole run, which are its work, and of
// the longest chain of jobs that must follow each other, which is its span.
//
// The third figure is the seconds in `spotrf` outside any loop. OpenBLAS shares those among the
// threads itself, so they are left out of the span.
#include "base/team.h"

#include <math.h>
#include <omp.h>
#include <stdio.h>

enum { THREADS = 16 };

static double began, spared, in_spotrf; // the second is the work that lies off the present chain
static size_t depth;

size_t team_size(void) {
    return THREADS;
}

bool team_run(CaughtJob *job, void *context, size_t count, Failure *failure) {
    const double start = omp_get_wtime(), spared_before = spared;
    double longest = 0;
    bool has_succeeded = true;
    depth++;
    for (size_t k = 0; k < count && has_succeeded; k++) {
        const double job_start = omp_get_wtime();
        spared = 0;
        has_succeeded = job(context, k, failure);
        longest = fmax(longest, omp_get_wtime() - job_start - spared);
    }
    depth--;
    spared = spared_before + omp_get_wtime() - start - longest;
    return has_succeeded;
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
typedef void Spotrf(const char *half, const int *n, float *a, const int *stride, int *info,
                    size_t length);
Spotrf __real_spotrf_, __wrap_spotrf_;

void __wrap_spotrf_(const char *half, const int *n, float *a, const int *stride, int *info,
                    size_t length) {
    const double start = omp_get_wtime();
    __real_spotrf_(half, n, a, stride, info, length);
    in_spotrf += depth == 0 ? omp_get_wtime() - start : 0;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)

__attribute__((constructor)) static void start_clock(void) {
    began = omp_get_wtime();
}

__attribute__((destructor)) static void report(void) {
    const double work = omp_get_wtime() - began;
    fprintf(stderr, "%.3f\t%.3f\t%.3f\n", work, work - spared - in_spotrf, in_spotrf);
}
