// Seeded random numbers for inner loops, where a call to numeric/random.h would cost more than the
// work. This is SplitMix64 (Steele, Lea and Flood 2014).
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t state; // any number is a seed
} QuickRandom;

static inline uint64_t quick_bits(QuickRandom *random) {
    uint64_t z = random->state += UINT64_C(0x9e3779b97f4a7c15);
    z = (z ^ (z >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ (z >> 27)) * UINT64_C(0x94d049bb133111eb);
    return z ^ (z >> 31);
}

// For a limit of at most 2³².
static inline size_t quick_below(QuickRandom *random, size_t limit) {
    return (size_t)((quick_bits(random) >> 32) * limit >> 32);
}

// In [0, 1).
static inline double quick_uniform(QuickRandom *random) {
    return (double)(int64_t)(quick_bits(random) >> 11) * 0x1p-53;
}
