#include "numeric/blas.h"

#include "base/memory.h"
#include "base/text.h"
#include "numeric/simd.h"

#include <cblas.h>
#include <omp.h>
#include <unistd.h>

enum { BUFFER_BYTES = 136 << 20 };

// Exported by OpenBLAS, though not declared in its headers.
void *blas_memory_alloc(int position);
void blas_memory_free(void *buffer);

void blas_correct_kernels(char **argv) {
    if (getenv("OPENBLAS_CORETYPE") || !same(openblas_get_corename(), "Prescott") ||
        simd_level() == SIMD_BASELINE)
        return;
    setenv("OPENBLAS_CORETYPE", simd_level() == SIMD_AVX512 ? "SkylakeX" : "Haswell", 1);
    execv("/proc/self/exe", argv);
    warn("OpenBLAS runs its slowest kernels; set OPENBLAS_CORETYPE=Haswell");
}

void blas_reserve_buffers(void) {
    const size_t threads = (size_t)omp_get_max_threads();
    memory_require((double)threads * BUFFER_BYTES, "OpenBLAS's work space", "use fewer --threads");
    void **buffers = NEW(void *, threads);
    for (size_t t = 0; t < threads; t++)
        buffers[t] = blas_memory_alloc(0);
    for (size_t t = 0; t < threads; t++)
        blas_memory_free(buffers[t]);
    free(buffers);
}

const char *blas_description(void) {
    return openblas_get_config();
}
