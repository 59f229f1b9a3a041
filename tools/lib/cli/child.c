#include "cli/child.h"

#include "base/memory.h"
#include "base/text.h"
#include "cli/cores.h"

#include <errno.h>
#include <libgen.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static void redirect(int from, int to) {
    if (from != INHERITED && dup2(from, to) < 0)
        _exit(NOT_FOUND);
}

pid_t child_start(char *const *words, Streams streams) {
    signal(SIGCHLD, SIG_DFL); // if it is ignored, there is no status to wait for
    const pid_t child = fork();
    if (child < 0)
        fail("cannot start %s: %s", words[0], strerror(errno));
    if (child > 0)
        return child;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    redirect(streams.in, STDIN_FILENO);
    redirect(streams.out, STDOUT_FILENO);
    redirect(streams.err, STDERR_FILENO);
    cores_unpin();
    execvp(words[0], words);
    _exit(NOT_FOUND);
}

int child_wait(pid_t child) {
    int status = 0;
    if (waitpid(child, &status, 0) < 0)
        fail("cannot wait for a program: %s", strerror(errno));
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

// The tools stand together. So does kp in a build, but once installed it is in bin/ on its own.
char *tool_path(const char *name) {
    char *self = realpath("/proc/self/exe", NULL);
    if (!self)
        fail("cannot find where the tools are: %s", strerror(errno));
    const char *home = dirname(self);
    char *path = text_format("%s/../libexec/kernelpipe/%s", home, name);
    if (access(path, F_OK) != 0) {
        FREE(path);
        path = text_format("%s/%s", home, name);
    }
    FREE(self);
    return path;
}
