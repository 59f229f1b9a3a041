#include "api/host.h"

#include "base/cgroup.h"
#include "base/number.h"

#include <cblas.h>
#include <omp.h>
#include <pthread.h>
#include <stddef.h>

// OpenBLAS copies OpenMP's number of threads into a global of its own. The first call to come in
// notes that, and the last to leave puts it back.
typedef struct {
    pthread_once_t once;
    pthread_mutex_t lock;
    size_t calls;
    int blas_threads, thread_limit;
} Process;

static Process process = {.once = PTHREAD_ONCE_INIT, .lock = PTHREAD_MUTEX_INITIALIZER};
static _Thread_local size_t own_calls;

// libgomp would wait in a child for workers that only the parent has. Once the forking thread has
// dismissed its workers, both processes start new ones when they need them.
static void before_fork(void) {
    omp_pause_resource_all(omp_pause_soft);
    pthread_mutex_lock(&process.lock);
}

static void after_fork(void) {
    pthread_mutex_unlock(&process.lock);
}

static void after_fork_in_child(void) {
    process.calls = own_calls;
    after_fork();
}

static void prepare_process(void) {
    process.thread_limit = cgroup_thread_limit();
    pthread_atfork(before_fork, after_fork, after_fork_in_child);
}

Host host_enter(void) {
    const Host host = {.locale = use_c_locale(), .threads = omp_get_max_threads()};
    pthread_once(&process.once, prepare_process);
    pthread_mutex_lock(&process.lock);
    own_calls++;
    if (process.calls++ == 0)
        process.blas_threads = openblas_get_num_threads();
    pthread_mutex_unlock(&process.lock);
    return host;
}

void host_leave(const Host *host) {
    pthread_mutex_lock(&process.lock);
    own_calls--;
    if (--process.calls == 0 && openblas_get_num_threads() != process.blas_threads)
        openblas_set_num_threads(process.blas_threads);
    pthread_mutex_unlock(&process.lock);
    host_switch(host);
}

Host host_switch(const Host *to) {
    const Host from = {.locale = uselocale(to->locale), .threads = omp_get_max_threads()};
    omp_set_num_threads(to->threads);
    return from;
}

int host_default_threads(const Host *host) {
    return host->threads < process.thread_limit ? host->threads : process.thread_limit;
}
