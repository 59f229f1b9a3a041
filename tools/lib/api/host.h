// The host program's settings, which a call changes for its own thread and then puts back.
#pragma once

#include <locale.h>

typedef struct {
    locale_t locale;
    int threads; // OpenMP's
} Host;

Host host_enter(void); // returns what the host had
void host_leave(const Host *host);

// Makes these the thread's settings, and returns those that it had.
Host host_switch(const Host *to);

int host_default_threads(const Host *host); // the host's own number, within a CPU quota
