// How a computation ended. A numerical failure is a value, so that a grid can go on past it.
#pragma once

#include "base/message.h"

typedef struct {
    bool failed;
    Remedy remedy;
    char cause[160];
} Status;

#define SUCCESS ((Status){0})

Status failure(Remedy remedy, const char *format, ...) PRINTF_LIKE_AT(2);
void require_success(Status status); // or fails with its cause
