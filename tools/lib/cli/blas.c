#include "cli/blas.h"

#include "base/memory.h"
#include "base/text.h"
#include "cli/console.h"
#include "cli/cores.h"
#include "numeric/simd.h"

#include <cblas.h>
#include <math.h>
#include <omp.h>
#include <sched.h>
#include <unistd.h>

enum { BUFFER_BYTES = 136 << 20 };

// Exported by OpenBLAS, though not declared in its headers.
void *blas_memory_alloc(int position);
void blas_memory_free(void *buffer);

void blas_correct_kernels(char **argv) {
    if (getenv("OPENBLAS_CORETYPE") || !text_equals(openblas_get_corename(), "Prescott") ||
        simd_level() == SIMD_BASELINE)
        return;
    setenv("OPENBLAS_CORETYPE", simd_level() == SIMD_AVX512 ? "SkylakeX" : "Haswell", 1);
    cores_unpin();
    execv("/proc/self/exe", argv);
    warn("OpenBLAS runs its slowest kernels; set OPENBLAS_CORETYPE=Haswell");
}

// OpenBLAS maps a buffer for each thread as it loads, so this check runs even before that.
static void check_room_to_load(int argc, char **argv, char **environment) {
    (void)argc;
    (void)argv;
    environ = environment;
    console_start("kp");
    cpu_set_t cores;
    double threads = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    const char *asked = getenv("OMP_NUM_THREADS");
    if (asked)
        threads = strtod(asked, NULL);
    const double needed = fmax(threads, 2) * BUFFER_BYTES;
    if (address_space_left() < needed)
        fail("OpenBLAS needs %.2f GB of address space; raise `ulimit -v`%s", needed / 1e9,
             threads > 2 ? ", or set OMP_NUM_THREADS=2" : "");
}

__attribute__((section(".preinit_array"),
               used)) static void (*const BEFORE_LIBRARIES)(int, char **,
                                                            char **) = check_room_to_load;

void blas_reserve_buffers(void) {
    // Dropping to one thread frees buffers enough for it.
    const bool has_room = address_space_left() >= 2.0 * omp_get_max_threads() * BUFFER_BYTES;
    openblas_set_num_threads(has_room ? omp_get_max_threads() : 1);
    // OpenBLAS takes no more threads than it was built for. 0.3.21 tells OpenMP so; 0.3.29 does
    // not.
    omp_set_num_threads(openblas_get_num_threads());
    const size_t threads = (size_t)omp_get_max_threads();
    if (threads > 1 && openblas_get_parallel() == OPENBLAS_THREAD)
        warn("this build of OpenBLAS has threads of its own, which waste processor time beside "
             "OpenMP's; install its OpenMP build (libopenblas-openmp-dev), and build again");
    void **buffers = NEW(void *, threads);
    for (size_t t = 0; t < threads; t++)
        buffers[t] = blas_memory_alloc(0);
    for (size_t t = 0; t < threads; t++)
        blas_memory_free(buffers[t]);
    FREE(buffers);
}

const char *blas_description(void) {
    return openblas_get_config();
}
