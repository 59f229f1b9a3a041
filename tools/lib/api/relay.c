#include "api/relay.h"

#include "base/attempt.h"
#include "base/text.h"

#include <omp.h>
#include <stdlib.h>
#include <unistr.h>

static const double REPORTING_SECONDS = 0.05;

// Warnings outlast a failed attempt, and a listener may not fail, so they come from malloc.
struct Warning {
    Warning *next;
    bool is_passed_on;
    char line[LONGEST_RELAYED];
};

// A quoted cell may have been cut short within a character.
void message_as_line(const Message *message, char line[LONGEST_RELAYED]) {
    snprintf(line, LONGEST_RELAYED, "%.40s%s%s", message->speaker ? message->speaker : "",
             message->speaker ? ": " : "", message->text);
    uint8_t *bytes = (uint8_t *)line;
    const size_t length = strlen(line);
    for (size_t k = 0; k < length; k++)
        bytes[k] = bytes[k] < ' ' ? '?' : bytes[k];
    for (const uint8_t *bad = NULL; (bad = u8_check(bytes, length));)
        bytes[bad - bytes] = '?';
}

Relay relay_open(KpListener listener, const Host *host) {
    return (Relay){.listener = listener,
                   .host = host,
                   .thread = pthread_self(),
                   .lock = PTHREAD_MUTEX_INITIALIZER};
}

// Each fold of a cross-validation may raise the same point, which is passed on once.
static void queue_warning(void *context, const Message *message) {
    Relay *relay = context;
    if (message->kind != MESSAGE_WARNING || !relay->listener.warn)
        return;
    Warning warning = {0};
    message_as_line(message, warning.line);
    pthread_mutex_lock(&relay->lock);
    Warning **place = &relay->warnings;
    while (*place && !text_equals((*place)->line, warning.line))
        place = &(*place)->next;
    if (!*place && (*place = malloc(sizeof warning)))
        **place = warning;
    pthread_mutex_unlock(&relay->lock);
}

static const char *next_warning(Relay *relay) {
    pthread_mutex_lock(&relay->lock);
    Warning *warning = relay->warnings;
    while (warning && warning->is_passed_on)
        warning = warning->next;
    if (warning)
        warning->is_passed_on = true;
    pthread_mutex_unlock(&relay->lock);
    return warning ? warning->line : NULL;
}

// The host's code runs under its own settings, and outside our attempt, which would otherwise
// claim any handle that it makes.
static void call_host(Relay *relay, bool reports_progress) {
    const KpListener *listener = &relay->listener;
    const Host ours = host_switch(relay->host);
    Attempt *running = join_attempt(NULL);
    for (const char *line = NULL; (line = next_warning(relay));)
        (listener->warn)(listener->context, line); // not the macro
    if (reports_progress && listener->progress(listener->context, relay->fraction) != 0)
        relay->is_cancelled = true;
    join_attempt(running);
    host_switch(&ours);
}

static bool is_on_calling_thread(const Relay *relay) {
    return pthread_equal(pthread_self(), relay->thread) != 0;
}

static void note_progress(void *context, const char *activity, double fraction) {
    (void)activity;
    Relay *relay = context;
    if (is_on_calling_thread(relay))
        relay->fraction = fraction;
}

static bool ask_host(void *context) {
    Relay *relay = context;
    if (!relay->is_cancelled && is_on_calling_thread(relay) &&
        omp_get_wtime() >= relay->next_report) {
        call_host(relay, true);
        relay->next_report = omp_get_wtime() + REPORTING_SECONDS;
    }
    return relay->is_cancelled;
}

Listener relay_listener(Relay *relay) {
    return (Listener){.hear = queue_warning,
                      .progress = note_progress,
                      .wants_stop = relay->listener.progress ? ask_host : NULL,
                      .context = relay};
}

void relay_close(Relay *relay) {
    if (relay->warnings)
        call_host(relay, false);
    while (relay->warnings) {
        Warning *first = relay->warnings;
        relay->warnings = first->next;
        free(first);
    }
}
