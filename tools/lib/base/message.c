#include "base/message.h"

#include <math.h>
#include <omp.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    jmp_buf resume;
    int parallel_level;
    Failure *failure;
} Catcher;

typedef struct {
    Catcher *catcher;
    const Listener *listener;
    Stretch stretch;
    pthread_mutex_t *locked;
} ThreadState;

static _Thread_local ThreadState this_thread = {.stretch = {.length = 1}};
static Listener default_listener;

const Listener *current_listener(void) {
    return this_thread.listener ? this_thread.listener : &default_listener;
}

const Listener *set_listener(const Listener *listener) {
    const Listener *before = this_thread.listener;
    this_thread.listener = listener;
    return before;
}

void set_default_listener(Listener listener) {
    default_listener = listener;
}

static void tell(const Listener *listener, const Message *message) {
    if (listener->hear)
        listener->hear(listener->context, message);
}

static Message compose(MessageKind kind, Remedy remedy, const char *value, const char *format,
                       va_list arguments) {
    Message message = {.kind = kind, .speaker = current_listener()->speaker};
    vsnprintf(message.text, LONGEST_MESSAGE, format, arguments);
    const char *gap = remedy ? strstr(remedy, "{}") : NULL;
    const size_t used = strlen(message.text);
    if (gap)
        snprintf(message.text + used, LONGEST_MESSAGE - used, "; %.*s%s%s", (int)(gap - remedy),
                 remedy, value, gap + 2);
    else if (remedy)
        snprintf(message.text + used, LONGEST_MESSAGE - used, "; %s", remedy);
    return message;
}

void say(MessageKind kind, Remedy remedy, const char *value, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const Message message = compose(kind, remedy, value, format, arguments);
    va_end(arguments);
    tell(current_listener(), &message);
}

void fail_as(MessageKind kind, Remedy remedy, const char *value, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const Failure failure = compose(kind, remedy, value, format, arguments);
    va_end(arguments);
    fail_again(&failure);
}

// A catcher outside the present OpenMP region is out of reach.
static void jump_if_caught(const Failure *failure) {
    Catcher *catcher = this_thread.catcher;
    if (catcher && catcher->parallel_level == omp_get_level()) {
        *catcher->failure = *failure;
        longjmp(catcher->resume, 1);
    }
}

void fail_again(const Failure *failure) {
    jump_if_caught(failure);
    tell(&default_listener, failure);
    abort();
}

bool defer_failure(Work *work, void *context, Failure *failure) {
    const ThreadState before = this_thread;
    Catcher catcher = {.parallel_level = omp_get_level(), .failure = failure};
    if (setjmp(catcher.resume) != 0) {
        if (this_thread.locked != before.locked)
            mutex_unlock();
        this_thread = before;
        return false;
    }
    this_thread.catcher = &catcher;
    work(context);
    this_thread.catcher = before.catcher;
    return true;
}

void mutex_lock(pthread_mutex_t *mutex) {
    pthread_mutex_lock(mutex);
    this_thread.locked = mutex;
}

void mutex_unlock(void) {
    pthread_mutex_unlock(this_thread.locked);
    this_thread.locked = NULL;
}

void stop_if_asked(void) {
    static const Failure STOPPED = {.kind = MESSAGE_ERROR, .text = "cancelled"};
    const Listener *listener = current_listener();
    if (listener->wants_stop && listener->wants_stop(listener->context))
        jump_if_caught(&STOPPED);
}

void progress(const char *activity, double fraction) {
    const Listener *listener = current_listener();
    const Stretch stretch = this_thread.stretch;
    if (listener->progress && omp_get_thread_num() == 0)
        listener->progress(listener->context, activity,
                           stretch.start + stretch.length * fmin(fmax(fraction, 0), 1));
    stop_if_asked();
}

Stretch progress_stretch(void) {
    return this_thread.stretch;
}

void progress_narrow(Stretch whole, double from, double to) {
    this_thread.stretch =
        (Stretch){.start = whole.start + from * whole.length, .length = (to - from) * whole.length};
}
