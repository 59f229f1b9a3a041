// Takes one call's warnings and progress from any of its threads to the host's listener, which is
// called only on the thread that made the call.
#pragma once

#include "api/host.h"
#include "api/kernelpipe.h"
#include "base/message.h"

#include <stdatomic.h>

enum { LONGEST_RELAYED = LONGEST_MESSAGE + 64 }; // with the name of its stage

typedef struct Warning Warning;

typedef struct {
    KpListener listener;
    const Host *host;
    pthread_t thread;
    pthread_mutex_t lock; // of the warnings
    Warning *warnings;    // all so far, in order
    double fraction, next_report;
    atomic_bool is_cancelled;
} Relay;

Relay relay_open(KpListener listener, const Host *host);
Listener relay_listener(Relay *relay);
void relay_close(Relay *relay); // passes on the last warnings

// One line of valid UTF-8, which starts with the stage that spoke, if one did.
void message_as_line(const Message *message, char line[LONGEST_RELAYED]);
