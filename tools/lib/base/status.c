#include "base/status.h"

#include <stdarg.h>
#include <stdio.h>

Status failure(Remedy remedy, const char *format, ...) {
    Status status = {.failed = true, .remedy = remedy};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(status.cause, sizeof status.cause, format, arguments);
    va_end(arguments);
    return status;
}

void require_success(Status status) {
    if (status.failed)
        fail_with(status.remedy, "%s", status.cause);
}
