// Failures, warnings, notes and progress. Nothing here prints: a failure goes to the innermost
// catcher (base/attempt.h), and the rest to the thread's listener.
#pragma once

#include "base/remedy.h"

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

#define PRINTF_LIKE_AT(place) __attribute__((format(printf, place, (place) + 1)))
#define PRINTF_LIKE PRINTF_LIKE_AT(1)

enum { LONGEST_MESSAGE = 2048 };

typedef enum {
    MESSAGE_NOTE,    // what was done
    MESSAGE_WARNING, // the result may not be what was meant
    MESSAGE_ERROR,   // bad data, I/O or numerics
    MESSAGE_BAD_USAGE
} MessageKind;

typedef struct {
    MessageKind kind;
    const char *speaker;        // as the listener had it when the message was made
    char text[LONGEST_MESSAGE]; // with its remedy
} Message;

typedef Message Failure; // of one of the last two kinds

void say(MessageKind kind, Remedy remedy, const char *value, const char *format, ...)
    PRINTF_LIKE_AT(4);
_Noreturn void fail_as(MessageKind kind, Remedy remedy, const char *value, const char *format, ...)
    PRINTF_LIKE_AT(4);
_Noreturn void fail_again(const Failure *failure);

#define note(...) note_with(NO_REMEDY, __VA_ARGS__)
#define warn(...) warn_with(NO_REMEDY, __VA_ARGS__)
#define fail(...) fail_with(NO_REMEDY, __VA_ARGS__)
#define fail_usage(...) fail_usage_with(NO_REMEDY, __VA_ARGS__)
#define note_with(remedy, ...) say(MESSAGE_NOTE, remedy, "", __VA_ARGS__)
#define warn_with(remedy, ...) say(MESSAGE_WARNING, remedy, "", __VA_ARGS__)
#define fail_with(remedy, ...) fail_as(MESSAGE_ERROR, remedy, "", __VA_ARGS__)
#define fail_usage_with(remedy, ...) fail_as(MESSAGE_BAD_USAGE, remedy, "", __VA_ARGS__)
#define warn_with_value(...) say(MESSAGE_WARNING, __VA_ARGS__)
#define fail_with_value(...) fail_as(MESSAGE_ERROR, __VA_ARGS__)

typedef void Work(void *context);

// Returns false if the work fails, and releases nothing. It is for code that must finish something
// before it calls fail_again: an OpenMP region, or a call to a library that has called back.
bool defer_failure(Work *work, void *context, Failure *failure);

// In place of `omp critical`, which a failure would leave locked. A thread holds one at a time.
void mutex_lock(pthread_mutex_t *mutex);
void mutex_unlock(void);

// Each function may be NULL, and none may fail. Several threads may call `hear` and `wants_stop` at
// once.
typedef struct {
    void (*hear)(void *context, const Message *message);
    void (*progress)(void *context, const char *activity, double fraction);
    bool (*wants_stop)(void *context); // once it has said so, it must keep saying so
    void *context;
    const char *speaker; // the stage that is running, as a constant string; NULL for the program
} Listener;

// Gives this thread a listener, and returns the one to put back. Catching a failure also puts it
// back. NULL stands for the default listener.
const Listener *set_listener(const Listener *listener);
const Listener *current_listener(void);

// For a program, before it starts threads. This listener also hears a failure that nothing catches,
// and must then end the process. Without one, such a failure aborts, and other messages are lost.
void set_default_listener(Listener listener);

// Fails if the listener wants the work stopped, unless no catcher is within reach.
void stop_if_asked(void);
void progress(const char *activity, double fraction); // which also does that

// A job of several parts keeps to one bar: it takes the stretch that it has been left, and before
// each part narrows the bar to a share of that. The part's own fractions then run over that share.
typedef struct {
    double start, length;
} Stretch;

Stretch progress_stretch(void);
void progress_narrow(Stretch whole, double from, double to);

static inline void progress_part(Stretch whole, size_t part, size_t equal_parts) {
    progress_narrow(whole, (double)part / (double)equal_parts,
                    (double)(part + 1) / (double)equal_parts);
}
