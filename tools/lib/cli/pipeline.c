#include "cli/pipeline.h"

#include "base/memory.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

static const char READY_VARIABLE[] = "KP_READY_FD";

pid_t tool_spawn(const Words *command, Streams streams) {
    char **words = COPY(char *, command->at, command->count + 1);
    words[0] = tool_path(command->at[0]);
    if (access(words[0], X_OK) != 0)
        fail("cannot run %s: %s", words[0], strerror(errno));
    const pid_t child = child_start(words, streams);
    free(words[0]);
    free(words);
    return child;
}

void pipeline_say_ready(void) {
    const char *number = getenv(READY_VARIABLE);
    if (!number)
        return;
    const int descriptor = (int)strtol(number, NULL, 10);
    unsetenv(READY_VARIABLE);
    if (write(descriptor, "", 1) != 1)
        fail("cannot answer the tool that started this one: %s", strerror(errno));
    close(descriptor);
}

static void pipe_open(int ends[2]) {
    if (pipe2(ends, O_CLOEXEC) != 0)
        fail("cannot make a pipe: %s", strerror(errno));
}

// False if the tool ended without asking for its input.
static bool start_and_await(const Words *command, Streams streams, pid_t *child) {
    int ends[2];
    pipe_open(ends);
    fcntl(ends[1], F_SETFD, 0); // for the tool to inherit
    char *number = text_format("%d", ends[1]);
    setenv(READY_VARIABLE, number, true);
    *child = tool_spawn(command, streams);
    unsetenv(READY_VARIABLE);
    free(number);
    close(ends[1]);
    const bool is_ready = read(ends[0], &(char){0}, 1) == 1;
    close(ends[0]);
    return is_ready;
}

// This process holds both ends of the pipe after a tool until that tool has succeeded.
typedef struct {
    pid_t child; // 0 unless it is running
    int ends[2];
} Link;

static void release_pipe(Link *link) {
    for (size_t e = 0; e < LENGTH(link->ends); e++)
        if (link->ends[e] != INHERITED)
            close(link->ends[e]);
    link->ends[0] = link->ends[1] = INHERITED;
}

static void stop_all(Link *links, size_t count) {
    for (Link *link = links; link < links + count; link++)
        if (link->child) {
            kill(link->child, SIGTERM);
            child_wait(&link->child);
        }
    for (size_t k = 0; k < count; k++)
        release_pipe(&links[k]);
}

static int wait_for_all(Link *links, const Words *commands, size_t count) {
    size_t running = 0;
    for (size_t k = 0; k < count; k++)
        running += links[k].child != 0;
    while (running > 0) {
        pid_t child = -1;
        const int status = child_wait(&child);
        size_t k = 0;
        while (k < count && links[k].child != child)
            k++;
        if (k == count) // one that the process had before it became this tool
            continue;
        links[k].child = 0;
        running--;
        if (status != EXIT_SUCCESS)
            stop_all(links, count);
        if (status > EXIT_USAGE)
            fail("%s ended with the status %d", commands[k].at[0], status);
        if (status != EXIT_SUCCESS)
            return status;
        release_pipe(&links[k]);
    }
    return EXIT_SUCCESS;
}

int pipeline_run(const Words *commands, size_t count, FILE *in, FILE *out) {
    Link *links = NEW(Link, count);
    for (size_t k = 0; k < count; k++) {
        links[k] = (Link){.ends = {INHERITED, INHERITED}};
        if (k + 1 < count)
            pipe_open(links[k].ends);
    }
    for (size_t k = count; k-- > 0;) { // the first, which has its input at once, starts last
        const Streams streams = {k == 0 ? fileno(in) : links[k - 1].ends[0],
                                 k + 1 == count ? fileno(out) : links[k].ends[1], INHERITED};
        if (!start_and_await(&commands[k], streams, &links[k].child))
            break;
    }
    const int status = wait_for_all(links, commands, count);
    free(links);
    return status;
}
