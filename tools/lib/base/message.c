#include "base/message.h"

#include "base/dictionary.h"

#include <math.h>
#include <omp.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

enum { LONGEST_MESSAGE = 2048, BAR_WIDTH = 30, REMEMBERED_LINES = 64 };

static const char *tool_name = "kp";
static bool is_quiet, is_warned, wants_bar, bar_is_drawn;
static double next_redraw;
static void (*failure_clean_up)(void);

void message_setup(const char *tool, bool quiet) {
    tool_name = tool;
    is_quiet = quiet;
    wants_bar = !quiet && isatty(STDERR_FILENO);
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

static void print_line(const char *kind, const char *format, va_list arguments) {
    char line[LONGEST_MESSAGE];
    vsnprintf(line, sizeof line, format, arguments);
    // Quoted input must neither break the line nor drive the terminal.
    for (char *c = line; *c; c++)
        if ((unsigned char)*c < ' ')
            *c = '?';
    if (is_repeat(line))
        return;
    progress_end();
    fprintf(stderr, "%s: %s%s\n", tool_name, kind, line);
}

#define PRINT_LINE(kind, format)                                                                   \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        print_line(kind, format, arguments);                                                       \
        va_end(arguments);                                                                         \
    } while (0)

static _Noreturn void stop(int status) {
    if (failure_clean_up)
        failure_clean_up();
    _exit(status);
}

void fail(const char *format, ...) {
    PRINT_LINE("", format);
    stop(EXIT_DATA);
}

void fail_usage(const char *format, ...) {
    PRINT_LINE("", format);
    stop(EXIT_USAGE);
}

void on_failure(void (*clean_up)(void)) {
    failure_clean_up = clean_up;
}

bool has_warned(void) {
    return is_warned;
}

void warn(const char *format, ...) {
    is_warned = true;
    PRINT_LINE("warning: ", format);
}

void note(const char *format, ...) {
    if (!is_quiet)
        PRINT_LINE("", format);
}

void progress(const char *activity, double fraction) {
    if (!wants_bar || omp_get_thread_num() != 0 || omp_get_wtime() < next_redraw)
        return;
    next_redraw = omp_get_wtime() + 0.1;
    const double done = fmin(fmax(fraction, 0), 1);
    char bar[BAR_WIDTH + 1] = "";
    for (size_t i = 0; i < BAR_WIDTH; i++)
        bar[i] = (double)i < done * BAR_WIDTH ? '#' : '.';
    fprintf(stderr, "\r%s: [%s] %3.0f%% %s\033[K", tool_name, bar, 100 * done, activity);
    bar_is_drawn = true;
}

void progress_end(void) {
    if (bar_is_drawn)
        fputs("\r\033[K", stderr);
    bar_is_drawn = false;
}
