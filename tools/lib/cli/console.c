#include "cli/console.h"

#include "base/hash.h"

#include <omp.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { BAR_WIDTH = 30, REMEMBERED_LINES = 64 };

static const double FIRST_DRAW_SECONDS = 0.5, REDRAW_SECONDS = 0.1;

static const char *tool_name;
static Verbosity verbosity;
static bool wants_bar, bar_is_drawn;
static double next_redraw;
static void (*failure_clean_up)(void);

void console_set_verbosity(Verbosity wanted) {
    verbosity = wanted;
    wants_bar = wanted == SAY_ALL && isatty(STDERR_FILENO);
    if (next_redraw == 0)
        next_redraw = omp_get_wtime() + FIRST_DRAW_SECONDS;
}

// Each fold of a cross-validation may raise the same point.
static bool is_repeat(const char *tool, const char *line) {
    static uint64_t printed[REMEMBERED_LINES];
    static size_t count;
    const uint64_t hash = hash_text(hash_text(HASH_START, tool), line);
    for (size_t k = 0; k < count && k < REMEMBERED_LINES; k++)
        if (printed[k] == hash)
            return true;
    printed[count++ % REMEMBERED_LINES] = hash;
    return false;
}

void make_printable(char *text) {
    for (char *c = text; *c; c++)
        if ((unsigned char)*c < ' ')
            *c = '?';
}

static void print_line(const char *tool, const Message *message) {
    char line[LONGEST_MESSAGE];
    memcpy(line, message->text, sizeof line);
    make_printable(line);
#pragma omp critical(message)
    if (!is_repeat(tool, line)) {
        progress_end();
        fprintf(stderr, "%s: %s%s\n", tool, message->kind == MESSAGE_WARNING ? "warning: " : "",
                line);
    }
}

static void hear(void *tool, const Message *message) {
    if ((message->kind == MESSAGE_NOTE && verbosity != SAY_ALL) ||
        (message->kind == MESSAGE_WARNING && verbosity == SAY_ERRORS))
        return;
    print_line(message->speaker ? message->speaker : tool, message);
    if (message->kind >= MESSAGE_ERROR)
        fail_silently(message->kind == MESSAGE_BAD_USAGE ? EXIT_USAGE : EXIT_DATA);
}

void console_report(const Failure *failure) {
    print_line(tool_name, failure);
}

static void draw_bar(void *tool, const char *activity, double done) {
    if (!wants_bar || omp_get_wtime() < next_redraw)
        return;
    next_redraw = omp_get_wtime() + REDRAW_SECONDS;
    char bar[BAR_WIDTH + 1] = "";
    for (size_t i = 0; i < BAR_WIDTH; i++)
        bar[i] = (double)i < done * BAR_WIDTH ? '#' : '.';
    fprintf(stderr, "\r%s: [%s] %3.0f%% %s\033[K", (const char *)tool, bar, 100 * done, activity);
    bar_is_drawn = true;
}

void progress_end(void) {
    if (bar_is_drawn)
        fputs("\r\033[K", stderr);
    bar_is_drawn = false;
}

void console_start(const char *tool) {
    tool_name = tool;
    set_default_listener((Listener){.hear = hear, .progress = draw_bar, .context = (void *)tool});
}

void fail_silently(int status) {
    if (failure_clean_up)
        failure_clean_up();
    _exit(status);
}

void on_failure(void (*clean_up)(void)) {
    failure_clean_up = clean_up;
}
