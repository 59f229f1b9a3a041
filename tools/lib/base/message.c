#include "base/message.h"

#include "base/hash.h"

#include <math.h>
#include <omp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_MESSAGE = 2048, BAR_WIDTH = 30, REMEMBERED_LINES = 64 };

static const char *tool_name = "kp";
static const char *(*words_for)(Remedy remedy);
static Verbosity verbosity;
static bool wants_bar, bar_is_drawn;
static double next_redraw;
static _Thread_local Stretch stretch = {0, 1};
static void (*failure_clean_up)(void);

void message_setup(const char *tool, const char *(*adviser)(Remedy remedy)) {
    tool_name = tool;
    words_for = adviser;
}

void message_set_verbosity(Verbosity wanted) {
    verbosity = wanted;
    wants_bar = wanted == SAY_ALL && isatty(STDERR_FILENO);
    next_redraw = omp_get_wtime() + 0.5;
}

// Each fold of a cross-validation may raise the same point.
static bool is_repeat(const char *line) {
    static uint64_t printed[REMEMBERED_LINES];
    static size_t count;
    const uint64_t hash = hash_text(HASH_START, line);
    for (size_t k = 0; k < count && k < REMEMBERED_LINES; k++)
        if (printed[k] == hash)
            return true;
    printed[count++ % REMEMBERED_LINES] = hash;
    return false;
}

static void append_advice(char *line, Remedy remedy, const char *value) {
    const char *words = words_for ? words_for(remedy) : NULL;
    if (!words)
        return;
    const char *gap = strstr(words, "{}");
    const size_t used = strlen(line);
    if (gap)
        snprintf(line + used, LONGEST_MESSAGE - used, "; %.*s%s%s", (int)(gap - words), words,
                 value, gap + 2);
    else
        snprintf(line + used, LONGEST_MESSAGE - used, "; %s", words);
}

static void print_line(const char *kind, Remedy remedy, const char *value, const char *format,
                       va_list arguments) {
    char line[LONGEST_MESSAGE];
    vsnprintf(line, sizeof line, format, arguments);
    append_advice(line, remedy, value);
    // Quoted input must neither break the line nor drive the terminal.
    for (char *c = line; *c; c++)
        if ((unsigned char)*c < ' ')
            *c = '?';
#pragma omp critical(message)
    if (!is_repeat(line)) {
        progress_end();
        fprintf(stderr, "%s: %s%s\n", tool_name, kind, line);
    }
}

#define PRINT_LINE(kind, remedy, value, format)                                                    \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        print_line(kind, remedy, value, format, arguments);                                        \
        va_end(arguments);                                                                         \
    } while (0)

void fail_silently(int status) {
    if (failure_clean_up)
        failure_clean_up();
    _exit(status);
}

void fail(const char *format, ...) {
    PRINT_LINE("", NO_REMEDY, "", format);
    fail_silently(EXIT_DATA);
}

void fail_with(Remedy remedy, const char *format, ...) {
    PRINT_LINE("", remedy, "", format);
    fail_silently(EXIT_DATA);
}

void fail_with_value(Remedy remedy, const char *value, const char *format, ...) {
    PRINT_LINE("", remedy, value, format);
    fail_silently(EXIT_DATA);
}

void fail_usage(const char *format, ...) {
    PRINT_LINE("", NO_REMEDY, "", format);
    fail_silently(EXIT_USAGE);
}

void fail_usage_with(Remedy remedy, const char *format, ...) {
    PRINT_LINE("", remedy, "", format);
    fail_silently(EXIT_USAGE);
}

void on_failure(void (*clean_up)(void)) {
    failure_clean_up = clean_up;
}

void warn(const char *format, ...) {
    if (verbosity != SAY_ERRORS)
        PRINT_LINE("warning: ", NO_REMEDY, "", format);
}

void warn_with(Remedy remedy, const char *format, ...) {
    if (verbosity != SAY_ERRORS)
        PRINT_LINE("warning: ", remedy, "", format);
}

void warn_with_value(Remedy remedy, const char *value, const char *format, ...) {
    if (verbosity != SAY_ERRORS)
        PRINT_LINE("warning: ", remedy, value, format);
}

void note(const char *format, ...) {
    if (verbosity == SAY_ALL)
        PRINT_LINE("", NO_REMEDY, "", format);
}

void note_with(Remedy remedy, const char *format, ...) {
    if (verbosity == SAY_ALL)
        PRINT_LINE("", remedy, "", format);
}

void progress(const char *activity, double fraction) {
    if (!wants_bar || omp_get_thread_num() != 0 || omp_get_wtime() < next_redraw)
        return;
    next_redraw = omp_get_wtime() + 0.1;
    const double done = stretch.start + stretch.length * fmin(fmax(fraction, 0), 1);
    char bar[BAR_WIDTH + 1] = "";
    for (size_t i = 0; i < BAR_WIDTH; i++)
        bar[i] = (double)i < done * BAR_WIDTH ? '#' : '.';
    fprintf(stderr, "\r%s: [%s] %3.0f%% %s\033[K", tool_name, bar, 100 * done, activity);
    bar_is_drawn = true;
}

Stretch progress_stretch(void) {
    return stretch;
}

void progress_narrow(Stretch whole, double from, double to) {
    stretch = (Stretch){whole.start + from * whole.length, (to - from) * whole.length};
}

void progress_end(void) {
    if (bar_is_drawn)
        fputs("\r\033[K", stderr);
    bar_is_drawn = false;
}
