// One-line messages on stderr, each under the tool's name.
#pragma once

#include <stdbool.h>

#define PRINTF_LIKE __attribute__((format(printf, 1, 2)))

enum { EXIT_DATA = 1, EXIT_USAGE = 2 };

void message_setup(const char *tool, bool quiet);

// Both end the process without flushing stdout, after running the clean-up, if one is set.
_Noreturn void fail(const char *format, ...) PRINTF_LIKE;
_Noreturn void fail_usage(const char *format, ...) PRINTF_LIKE;
void on_failure(void (*clean_up)(void));

void warn(const char *format, ...) PRINTF_LIKE; // the result may not be what was meant
void note(const char *format, ...) PRINTF_LIKE; // what was done; silent when quiet
bool has_warned(void);

// A bar, drawn only on a terminal and only once the tool has run long enough to need one.
void progress(const char *activity, double fraction);
void progress_end(void);
