// lanes.h in single precision, which has twice as many.
#pragma once

#include "numeric/lanes.h"

enum { FLOATS = 2 * LANES };

typedef float Floats __attribute__((vector_size(FLOATS * sizeof(float))));
typedef uint32_t FloatBits __attribute__((vector_size(FLOATS * sizeof(float))));

INLINE Floats floats_load(const float *from) {
    Floats v;
    memcpy(&v, from, sizeof v);
    return v;
}

INLINE void floats_store(float *to, Floats v) {
    memcpy(to, &v, sizeof v);
}

INLINE Floats floats_of(float value) {
    return value - (Floats){0};
}

INLINE Floats floats_if_greater(Floats a, Floats b, Floats yes, Floats no) {
    const FloatBits mask = (FloatBits)(a > b);
    return (Floats)((mask & (FloatBits)yes) | (~mask & (FloatBits)no));
}

INLINE Floats floats_max(Floats a, Floats b) {
    return floats_if_greater(a, b, a, b);
}
