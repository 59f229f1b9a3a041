#include "numeric/simd.h"

#include "base/text.h"

#include <stdlib.h>

static SimdLevel level = SIMD_BASELINE;

__attribute__((constructor)) static void detect_level(void) {
#ifdef __x86_64__
    const char *cap = getenv("KP_SIMD");
    cap = cap ? cap : "";
    __builtin_cpu_init();
    if (text_equals(cap, "baseline") || !__builtin_cpu_supports("avx2") ||
        !__builtin_cpu_supports("fma"))
        return;
    const bool is_wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq");
    level = is_wide && !text_equals(cap, "avx2") ? SIMD_AVX512 : SIMD_AVX2;
#endif
}

SimdLevel simd_level(void) {
    return level;
}
