#include "base/memory.h"

#include "base/attempt.h"
#include "base/cgroup.h"
#include "base/system_file.h"

#include <math.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

enum { PAGE = 4096, LARGE_BLOCK = 3 << 20, NEGLIGIBLE_BYTES = 16 << 20 };

static _Noreturn void fail_for_memory(size_t count, size_t size) {
    fail("out of memory for %.0f MB more; use fewer rows or columns",
         ceil((double)count * (double)size / 1e6));
}

static size_t total_bytes(size_t count, size_t size) {
    if (size != 0 && count > PTRDIFF_MAX / size)
        fail_for_memory(count, size);
    return max_size(count * size, 1);
}

// A large block asks for huge pages, since faulting in small ones can cost as much as filling them.
static void *checked(void *block, size_t bytes) {
    if (!block)
        fail_for_memory(bytes, 1);
    const size_t offset = (uintptr_t)block % PAGE;
    if (bytes >= LARGE_BLOCK)
        madvise((char *)block - offset, bytes + offset, MADV_HUGEPAGE);
    return block;
}

void *adopt_block(void *block) {
    return track(block, free);
}

void *allocate(size_t count, size_t size) {
    const size_t bytes = total_bytes(count, size);
    return adopt_block(checked(calloc(bytes, 1), bytes));
}

void *allocate_uncleared(size_t count, size_t size) {
    const size_t bytes = (total_bytes(count, size) + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    return adopt_block(checked(aligned_alloc(CACHE_LINE, bytes), bytes));
}

void *allocate_aligned(size_t count, size_t size) {
    return memset(allocate_uncleared(count, size), 0, count * size);
}

void deallocate(void *block) {
    release(block, free);
}

void *duplicate(const void *items, size_t count, size_t size) {
    void *copy = allocate(count, size);
    return count == 0 ? copy : memcpy(copy, items, count * size);
}

void *resize(void *items, size_t count, size_t size) {
    const size_t bytes = total_bytes(count, size);
    return checked(tracked_realloc(items, bytes), bytes);
}

double *filled(size_t count, double value) {
    double *values = NEW(double, count);
    for (size_t i = 0; i < count; i++)
        values[i] = value;
    return values;
}

static double bytes_held(const char *key) {
    return 1024 * system_figure("/proc/self/status", key, 0);
}

static double resource_limit(int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 ? (double)limit.rlim_cur : NAN;
}

double address_space_left(void) {
    return fmin(resource_limit(RLIMIT_AS) - bytes_held("VmSize:"),
                resource_limit(RLIMIT_DATA) - bytes_held("VmData:"));
}

double memory_available(void) {
    double bytes = fmin(INFINITY, 1024 * system_figure("/proc/meminfo", "MemAvailable:", 0));
    bytes = fmin(bytes, cgroup_memory_left(""));
    return fmax(fmin(bytes, address_space_left()), 0);
}

void memory_require(double bytes, const char *job, Remedy remedy) {
    if (bytes < NEGLIGIBLE_BYTES)
        return;
    const double available = memory_available();
    if (bytes > available)
        fail_with(remedy, "%s needs %.2f GB of memory and %.2f GB is available", job, bytes / 1e9,
                  available / 1e9);
}
