// Keeps a message about a column from being repeated for hundreds of them.
#pragma once

#include "base/message.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t count;
    char names[200]; // of the columns that got no message, or the first of them
} MessageLimit;      // zeroed, it is empty

// Counts a column, and returns whether it is among the first few, which get their own message.
bool message_is_due(MessageLimit *limit, const char *name);

// Says in one note or warning which other columns there were.
void summarize_withheld(const MessageLimit *limit, MessageKind kind, const char *finding);
