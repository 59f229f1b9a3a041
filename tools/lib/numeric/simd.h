// Vector code in a portable binary. A file named *_simd.c is compiled once per instruction set,
// its functions named through SIMD_NAME; callers choose among them with SIMD_PICK.
#pragma once

typedef enum { SIMD_BASELINE, SIMD_AVX2, SIMD_AVX512 } SimdLevel;

// The best that the CPU has, or the lower level that KP_SIMD names: baseline or avx2.
SimdLevel simd_level(void);

#define SIMD_DECLARE(type, name) type name##_baseline, name##_avx2, name##_avx512
#define SIMD_PICK(name)                                                                            \
    (simd_level() == SIMD_AVX512 ? name##_avx512                                                   \
     : simd_level() == SIMD_AVX2 ? name##_avx2                                                     \
                                 : name##_baseline)

#ifndef SIMD_SET
#define SIMD_SET baseline
#endif
#define SIMD_PASTE(name, set) name##_##set
#define SIMD_JOIN(name, set) SIMD_PASTE(name, set)
#define SIMD_NAME(name) SIMD_JOIN(name, SIMD_SET)
