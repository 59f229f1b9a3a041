// Allocation that succeeds or fails the present attempt, and the check that precedes a large one.
#pragma once

#include "base/remedy.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

enum { CACHE_LINE = 64 }; // in bytes

#define NEW(type, count) ((type *)allocate(count, sizeof(type)))
#define COPY(type, items, count) ((type *)duplicate(items, count, sizeof(type)))
#define RESIZE(type, items, count) ((type *)resize(items, count, sizeof(type)))
#define FREE(block) deallocate(block)
#define LENGTH(array) (sizeof(array) / sizeof(array)[0])

void *allocate(size_t count, size_t size) __attribute__((returns_nonnull)); // zeroed
// Both start on a cache line. The first is zeroed, and the second is left for threads to fill.
void *allocate_aligned(size_t count, size_t size) __attribute__((returns_nonnull));
void *allocate_uncleared(size_t count, size_t size) __attribute__((returns_nonnull));
void deallocate(void *block); // which may be NULL
// Takes over a block from malloc, such as vasprintf returns, and fails if that is NULL.
void *adopt_block(void *block) __attribute__((returns_nonnull));

void *duplicate(const void *items, size_t count, size_t size) __attribute__((returns_nonnull));
void *resize(void *items, size_t count, size_t size) __attribute__((returns_nonnull));
double *filled(size_t count, double value) __attribute__((returns_nonnull));

double address_space_left(void); // under `ulimit`

// The least of what the machine, the control group and `ulimit` leave to this process.
double memory_available(void);
// Fails if `job` needs more than that.
void memory_require(double bytes, const char *job, Remedy remedy);

// In floating point, where a product of sizes cannot wrap round.
static inline double bytes_for(size_t rows, size_t columns) {
    return (double)rows * (double)columns * sizeof(double);
}

static inline size_t min_size(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t max_size(size_t a, size_t b) {
    return a > b ? a : b;
}
