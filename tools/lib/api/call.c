#include "api/call.h"

#include "api/host.h"
#include "api/relay.h"
#include "base/attempt.h"
#include "base/memory.h"
#include "base/version.h"
#include "stage/common_options.h"

#include <omp.h>

// What a thread of the host has chosen and been told.
typedef struct {
    KpListener listener;
    size_t threads;
    int call_threads; // of the call in progress
    char error[LONGEST_RELAYED];
} Caller;

static _Thread_local Caller caller;

const char *kp_version(void) {
    return KERNELPIPE_VERSION;
}

const char *kp_last_error(void) {
    return caller.error;
}

void kp_set_listener(const KpListener *listener) {
    caller.listener = listener ? *listener : (KpListener){0};
}

void kp_set_threads(size_t threads) {
    caller.threads = min_size(threads, MOST_THREADS);
}

void require_argument(const void *pointer, const char *name) {
    if (!pointer)
        fail_usage("the argument '%s' is NULL", name);
}

void call_use_threads(size_t threads) {
    omp_set_num_threads(threads > 0 ? (int)threads : caller.call_threads);
}

// A callback may make calls of its own, so whatever this changes is put back.
KpStatus api_call(Work *work, void *context) {
    const Host host = host_enter();
    const int outer_threads = caller.call_threads;
    caller.call_threads = caller.threads > 0 ? (int)caller.threads : host_default_threads(&host);
    call_use_threads(0);
    Relay relay = relay_open(caller.listener, &host);
    const Listener listener = relay_listener(&relay), *outer = set_listener(&listener);
    const Stretch outer_stretch = progress_stretch();
    progress_narrow((Stretch){.length = 1}, 0, 1);

    Failure failure;
    const bool has_succeeded = attempt(work, context, &failure);

    progress_narrow(outer_stretch, 0, 1);
    set_listener(outer);
    relay_close(&relay);
    caller.call_threads = outer_threads;
    host_leave(&host);
    if (has_succeeded)
        return KP_OK;
    message_as_line(&failure, caller.error);
    if (relay.is_cancelled)
        return KP_CANCELLED;
    return failure.kind == MESSAGE_BAD_USAGE ? KP_BAD_USAGE : KP_ERROR;
}
