// The widest vector of doubles that this compilation has, for the *_simd.c files.
#pragma once

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__AVX512F__)
enum { LANES = 8 };
#elif defined(__AVX2__)
enum { LANES = 4 };
#else
enum { LANES = 2 };
#endif

typedef double Lanes __attribute__((vector_size(LANES * sizeof(double))));
typedef uint64_t LaneBits __attribute__((vector_size(LANES * sizeof(double))));

#define INLINE static inline __attribute__((always_inline))

#define EACH(k, count) _Pragma("GCC unroll 16") for (size_t k = 0; (k) < (count); (k)++)

INLINE Lanes lanes_load(const double *from) {
    Lanes v;
    memcpy(&v, from, sizeof v);
    return v;
}

INLINE void lanes_store(double *to, Lanes v) {
    memcpy(to, &v, sizeof v);
}

INLINE Lanes lanes_of(double value) {
    return value - (Lanes){0};
}

// Lane by lane, a > b ? yes : no.
INLINE Lanes lanes_if_greater(Lanes a, Lanes b, Lanes yes, Lanes no) {
    const LaneBits mask = (LaneBits)(a > b);
    return (Lanes)((mask & (LaneBits)yes) | (~mask & (LaneBits)no));
}

INLINE Lanes lanes_sqrt(Lanes v) {
    for (size_t i = 0; i < LANES; i++)
        v[i] = sqrt(v[i]);
    return v;
}

INLINE Lanes lanes_abs(Lanes v) {
    return (Lanes)((LaneBits)v & INT64_MAX);
}

INLINE double lanes_sum(Lanes v) {
    double total = 0;
    for (size_t i = 0; i < LANES; i++)
        total += v[i];
    return total;
}
