#include "cli/pipeline.h"

#include "base/memory.h"
#include "base/text.h"
#include "cli/console.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

static const char GATE_VARIABLE[] = "KP_GATE_FD";
static int own_gate = INHERITED; // if this tool is in a pipeline

pid_t tool_spawn(const Words *command, Streams streams) {
    char **words = COPY(char *, command->at, command->count + 1);
    words[0] = tool_path(command->at[0]);
    if (access(words[0], X_OK) != 0)
        fail("cannot run %s: %s", words[0], strerror(errno));
    const pid_t child = child_start(words, streams);
    FREE(words[0]);
    FREE(words);
    return child;
}

void pipeline_join(void) {
    const char *number = getenv(GATE_VARIABLE);
    if (!number)
        return;
    own_gate = (int)strtol(number, NULL, 10);
    fcntl(own_gate, F_SETFD, FD_CLOEXEC); // so that it does not pass for one of the user's
    unsetenv(GATE_VARIABLE);
}

void pipeline_wait_at_gate(void) {
    if (own_gate == INHERITED)
        return;
    if (write(own_gate, "", 1) != 1 || read(own_gate, &(char){0}, 1) != 1)
        fail_silently(EXIT_DATA); // the tool that started this one has failed, and said why
    close(own_gate);
    own_gate = INHERITED;
}

// This process holds both ends of the pipe after a tool until that tool has succeeded.
typedef struct {
    pid_t child; // 0 once it has ended
    int ends[2];
    int gate; // a socket, on which the tool says that it is ready and is told to go on
} Link;

// False if the tool ended without coming to its gate.
static bool start_and_await(Link *link, const Words *command, Streams streams) {
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        fail("cannot make a pipe: %s", strerror(errno));
    fcntl(sockets[1], F_SETFD, 0); // for the tool to inherit
    char *number = text_format("%d", sockets[1]);
    setenv(GATE_VARIABLE, number, true);
    link->child = tool_spawn(command, streams);
    unsetenv(GATE_VARIABLE);
    FREE(number);
    close(sockets[1]);
    link->gate = sockets[0];
    return read(link->gate, &(char){0}, 1) == 1;
}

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
            link->child = 0;
        }
    for (size_t k = 0; k < count; k++)
        release_pipe(&links[k]);
}

static int wait_for_all(Link *links, const Words *commands, size_t count) {
    for (size_t running = count; running > 0;) {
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

int pipeline_run(const Words *commands, size_t count, Streams ends) {
    Link *links = NEW(Link, count);
    size_t started = 0;
    bool are_ready = true;
    while (are_ready && started < count) {
        const size_t k = started++;
        const bool is_last = started == count;
        links[k] = (Link){.ends = {INHERITED, INHERITED}};
        if (!is_last && pipe2(links[k].ends, O_CLOEXEC) != 0)
            fail("cannot make a pipe: %s", strerror(errno));
        const Streams streams = {k == 0 ? ends.in : links[k - 1].ends[0],
                                 is_last ? ends.out : links[k].ends[1], ends.err};
        are_ready = start_and_await(&links[k], &commands[k], streams);
    }
    for (size_t k = 0; are_ready && k < count; k++)
        send(links[k].gate, "", 1, MSG_NOSIGNAL);
    const size_t first = are_ready ? 0 : started - 1; // the others are still at their gates
    const int status = wait_for_all(links + first, commands + first, started - first);
    stop_all(links, started);
    for (size_t k = 0; k < started; k++)
        close(links[k].gate);
    FREE(links);
    return status;
}
