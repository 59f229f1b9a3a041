#include "study/run/steps.h"

#include "base/memory.h"
#include "base/text.h"
#include "cli/child.h"
#include "cli/console.h"
#include "cli/output.h"
#include "cli/pipe.h"
#include "cli/tool.h"
#include "study/run/files.h"

#include <errno.h>
#include <glob.h>
#include <math.h>
#include <omp.h>
#include <signal.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { POLLING_NANOSECONDS = 20000000 };

static void record_command(const Words *command, const StudyStep *step) {
    const char *path = phrase("%s.cmd", step->out);
    FILE *file = file_create(path);
    fprintf(file, "kp %s%s > %s\n", shell_line(command), step->in ? phrase(" < %s", step->in) : "",
            step->out);
    file_finish(file, path);
}

// Collects the warnings in a tool's stderr, and returns its last message, or NULL.
static const char *read_messages(FILE *log, const StudyStep *step) {
    static const char WARNING[] = "warning: ";
    rewind(log);
    char *text = pooled(text_read(log, SPOOL_NAME, &(size_t){0}));
    const char *last = NULL;
    for (char *rest = text, *line = NULL; (line = strsep(&rest, "\n")) && *line;) {
        const char *colon = strstr(line, ": "), *message = colon ? colon + 2 : line;
        const bool is_warning = strncmp(message, WARNING, strlen(WARNING)) == 0;
        last = message + (is_warning ? strlen(WARNING) : 0);
        if (step->warnings && (is_warning || step->keeps_notes) &&
            !words_have(step->warnings, last))
            words_add(step->warnings, last);
    }
    return last;
}

// Returns whether the child was killed. Either way it must still be waited for. The signal is
// SIGKILL, as a child that has not yet started its tool would catch another and remove the folder.
static bool kill_at_deadline(pid_t child, double deadline) {
    if (deadline == 0 || isinf(deadline))
        return false;
    while (omp_get_wtime() < deadline) {
        siginfo_t ended = {0};
        if (waitid(P_PID, (id_t)child, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid)
            return false;
        nanosleep(&(struct timespec){.tv_nsec = POLLING_NANOSECONDS}, NULL);
    }
    return kill(child, SIGKILL) == 0;
}

// Only learners are ever killed, and their side files are all in one folder.
static void remove_partial_files(void) {
    glob_t found = {0};
    glob("stages/models/*.part", 0, NULL, &found);
    for (size_t k = 0; k < found.gl_pathc; k++)
        remove(found.gl_pathv[k]);
    globfree(&found);
}

static pid_t start_tool(const Words *command, Streams streams) {
    const char **words = pooled(COPY(const char *, command->at, command->count + 1));
    words[0] = pooled(tool_path(command->at[0]));
    if (access(words[0], X_OK) != 0)
        fail("cannot run %s: %s", words[0], strerror(errno));
    return child_start((char *const *)words, streams);
}

static const char *try_step(Words *command, const StudyStep *step, int *status) {
    record_command(command, step);
    add_given(command, "--threads");
    FILE *in = step->in ? file_open(step->in, "re") : tool_input();
    FILE *out = file_create(step->out), *log = spool_open();
    const pid_t child = start_tool(command, (Streams){fileno(in), fileno(out), fileno(log)});
    const bool was_killed = kill_at_deadline(child, step->deadline);
    *status = child_wait(child);
    const char *error = read_messages(log, step);
    if (*status == EXIT_SUCCESS) {
        error = NULL;
    } else if (was_killed) {
        remove_partial_files();
        error = "it ran out of the time that --minutes leaves";
    } else if (*status > EXIT_USAGE || !error) {
        error = phrase("%s ended with the status %d", command->at[0], *status);
    }
    if (step->in)
        fclose(in);
    fclose(out);
    fclose(log);
    return error;
}

const char *step_try(Words command, StudyStep step) {
    return try_step(&command, &step, &(int){0});
}

void step_run(Words command, StudyStep step) {
    int status = 0;
    const char *error = try_step(&command, &step, &status);
    if (status == EXIT_USAGE)
        fail_usage("%s", error);
    if (error)
        fail("%s", error);
}

const Table *step_read(Words command, StudyStep step) {
    step_run(command, step);
    return pooled_table(read_table_file(step.out));
}
