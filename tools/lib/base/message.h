// What a tool says on stderr: one-line messages under its name, and the progress bar.
#pragma once

#include "base/remedy.h"

#include <stdbool.h>
#include <stddef.h>

#define PRINTF_LIKE_AT(place) __attribute__((format(printf, place, (place) + 1)))
#define PRINTF_LIKE PRINTF_LIKE_AT(1)

enum { EXIT_DATA = 1, EXIT_USAGE = 2 };

typedef enum { SAY_ALL, SAY_WARNINGS, SAY_ERRORS } Verbosity;

// `adviser` puts a remedy into words. Until there is one, messages go without.
void message_setup(const char *tool, const char *(*adviser)(Remedy remedy));
void message_set_verbosity(Verbosity wanted);

// Both end the process without flushing stdout, after running the clean-up, if one is set.
_Noreturn void fail(const char *format, ...) PRINTF_LIKE;
_Noreturn void fail_usage(const char *format, ...) PRINTF_LIKE;
_Noreturn void fail_silently(int status); // likewise, once another program has said why
void on_failure(void (*clean_up)(void));

void warn(const char *format, ...) PRINTF_LIKE; // the result may not be what was meant
void note(const char *format, ...) PRINTF_LIKE; // what was done; silent when quiet

// The same, followed by the words for a remedy. Some of those take a value, such as a character.
_Noreturn void fail_with(Remedy remedy, const char *format, ...) PRINTF_LIKE_AT(2);
_Noreturn void fail_usage_with(Remedy remedy, const char *format, ...) PRINTF_LIKE_AT(2);
_Noreturn void fail_with_value(Remedy remedy, const char *value, const char *format, ...)
    PRINTF_LIKE_AT(3);
void warn_with(Remedy remedy, const char *format, ...) PRINTF_LIKE_AT(2);
void warn_with_value(Remedy remedy, const char *value, const char *format, ...) PRINTF_LIKE_AT(3);
void note_with(Remedy remedy, const char *format, ...) PRINTF_LIKE_AT(2);

// A bar, drawn only on a terminal and only once the tool has run long enough to need one.
void progress(const char *activity, double fraction);
void progress_end(void);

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
