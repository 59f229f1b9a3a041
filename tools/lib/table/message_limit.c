#include "table/message_limit.h"

#include <stdio.h>
#include <string.h>

enum { MOST_MESSAGES = 3, MOST_NAMES = 5 };

bool message_is_due(MessageLimit *limit, const char *name) {
    limit->count++;
    if (limit->count <= MOST_MESSAGES)
        return true;
    const size_t used = strlen(limit->names);
    if (limit->count <= MOST_MESSAGES + MOST_NAMES)
        snprintf(limit->names + used, sizeof limit->names - used, "%s'%.32s'", used ? ", " : "",
                 name);
    return false;
}

void summarize_withheld(const MessageLimit *limit, MessageKind kind, const char *finding) {
    if (limit->count <= MOST_MESSAGES)
        return;
    const size_t rest = limit->count - MOST_MESSAGES;
    say(kind, NO_REMEDY, "", "%s in %zu more %s: %s%s", finding, rest,
        rest == 1 ? "column" : "columns", limit->names, rest > MOST_NAMES ? ", ..." : "");
}
