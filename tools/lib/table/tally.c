#include "table/tally.h"

#include <stdio.h>
#include <string.h>

enum { MOST_MESSAGES = 3, MOST_NAMES = 5 };

bool tally_column(Tally *tally, const char *name) {
    tally->count++;
    if (tally->count <= MOST_MESSAGES)
        return true;
    const size_t used = strlen(tally->names);
    if (tally->count <= MOST_MESSAGES + MOST_NAMES)
        snprintf(tally->names + used, sizeof tally->names - used, "%s'%.32s'", used ? ", " : "",
                 name);
    return false;
}

void tally_report(const Tally *tally, MessageKind kind, const char *finding) {
    if (tally->count <= MOST_MESSAGES)
        return;
    const size_t rest = tally->count - MOST_MESSAGES;
    say(kind, NO_REMEDY, "", "%s in %zu more %s: %s%s", finding, rest,
        rest == 1 ? "column" : "columns", tally->names, rest > MOST_NAMES ? ", ..." : "");
}
