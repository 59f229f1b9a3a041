#include "study/steps.h"

#include "base/memory.h"
#include "base/text.h"
#include "cli/child.h"
#include "cli/console.h"
#include "cli/output.h"
#include "cli/tool.h"
#include "study/files.h"

#include <glob.h>
#include <math.h>
#include <signal.h>
#include <stdarg.h>
#include <sys/wait.h>
#include <time.h>

enum { LONGEST_COMMAND = 512, MOST_NAMED = 30, NANOSECONDS_BETWEEN_LOOKS = 20000000 };

char *listed(const Words *words) {
    char *list = text_copy("");
    for (size_t k = 0; k < min_size(words->count, MOST_NAMED); k++)
        text_extend(&list, "%s%s", k ? ", " : "", words->at[k]);
    if (words->count > MOST_NAMED)
        text_extend(&list, ", and %zu more", words->count - MOST_NAMED);
    return list;
}

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

Words command_of(const char *format, ...) {
    char line[LONGEST_COMMAND];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    Words words = {0};
    words_add_all(&words, line);
    return words;
}

static void record(const Words *command, const Step *step) {
    char *path = text_format("%s.cmd", step->out), *line = words_for_shell(command);
    FILE *file = file_create(path);
    fprintf(file, "kp %s%s%s > %s\n", line, step->in ? " < " : "", step->in ? step->in : "",
            step->out);
    file_finish(file, path);
    FREE(line);
    FREE(path);
}

// Returns a copy of the last line, or NULL.
static char *take_remarks(FILE *said, const Step *step) {
    static const char WARNING[] = "warning: ";
    rewind(said);
    char *text = text_read(said, SPOOL_NAME, &(size_t){0});
    const char *last = NULL;
    for (char *rest = text, *line = NULL; (line = strsep(&rest, "\n")) && *line;) {
        const char *gap = strstr(line, ": ");
        last = gap ? gap + 2 : line;
        const bool is_warning = strncmp(last, WARNING, strlen(WARNING)) == 0;
        last += is_warning ? strlen(WARNING) : 0;
        if (step->remarks && (is_warning || step->keeps_notes) && !words_have(step->remarks, last))
            words_add(step->remarks, last);
    }
    char *copy = last ? text_copy(last) : NULL;
    FREE(text);
    return copy;
}

// Returns whether it had to. Either way the child is still to be waited for. Until it has started
// its tool, a signal that can be caught would make it remove the folder as the study does.
static bool stop_if_slow(pid_t child, double seconds) {
    if (isinf(seconds))
        return false;
    for (const double end = seconds_now() + seconds; seconds_now() < end;) {
        siginfo_t ended = {0};
        if (waitid(P_PID, (id_t)child, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid)
            return false;
        nanosleep(&(struct timespec){.tv_nsec = NANOSECONDS_BETWEEN_LOOKS}, NULL);
    }
    return kill(child, SIGKILL) == 0;
}

// Only the learners are ever stopped.
static void remove_unfinished_files(void) {
    glob_t found = {0};
    glob("stages/models/*.part", 0, NULL, &found);
    for (size_t k = 0; k < found.gl_pathc; k++)
        remove(found.gl_pathv[k]);
    globfree(&found);
}

static char *try_step(Words *command, const Step *step, double seconds, int *status) {
    record(command, step);
    words_add_given(command, "threads");
    FILE *in = step->in ? file_open(step->in, "re") : tool_input();
    FILE *out = file_create(step->out), *said = spool_open();
    pid_t child = tool_spawn(command, (Streams){fileno(in), fileno(out), fileno(said)});
    const bool was_stopped = stop_if_slow(child, seconds);
    *status = child_wait(&child);
    char *last = take_remarks(said, step);
    if (was_stopped && *status != EXIT_SUCCESS) {
        remove_unfinished_files();
        FREE(last);
        last = text_copy("it ran out of the time that --minutes leaves");
    } else if (*status == EXIT_SUCCESS || *status > EXIT_USAGE || !last) {
        FREE(last);
        last = *status ? text_format("%s ended with the status %d", command->at[0], *status) : NULL;
    }
    if (step->in)
        fclose(in);
    fclose(out);
    fclose(said);
    words_free(command);
    return last;
}

char *step_try_within(Words command, Step step, double seconds) {
    return try_step(&command, &step, seconds, &(int){0});
}

char *step_try_and_free(Words command, Step step) {
    return step_try_within(command, step, INFINITY);
}

void step_run_and_free(Words command, Step step) {
    int status = 0;
    const char *error = try_step(&command, &step, INFINITY, &status);
    if (status == EXIT_USAGE)
        fail_usage("%s", error);
    if (error)
        fail("%s", error);
}
