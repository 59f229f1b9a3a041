#include "cli/output.h"

#include "base/memory.h"
#include "base/text.h"
#include "numeric/team.h"

#include <errno.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    FILE *file;
    char *path, *temporary; // no temporary for a device or a pipe
} Output;

static Output outputs[4];
static volatile sig_atomic_t output_count;

static void remove_temporaries(void) {
    for (int k = 0; k < output_count; k++)
        if (outputs[k].temporary)
            unlink(outputs[k].temporary);
}

static void die_by_signal(int number) {
    remove_temporaries();
    signal(number, SIG_DFL);
    raise(number);
}

static void arrange_clean_up(void) {
    static const int SIGNALS[] = {SIGHUP, SIGINT, SIGTERM, SIGPIPE, SIGXFSZ};
    on_failure(remove_temporaries);
    for (size_t k = 0; k < LENGTH(SIGNALS); k++)
        if (signal(SIGNALS[k], die_by_signal) == SIG_IGN)
            signal(SIGNALS[k], SIG_IGN);
}

static bool is_open_as(const struct stat *status, FILE *file) {
    struct stat other;
    return fstat(fileno(file), &other) == 0 && other.st_dev == status->st_dev &&
           other.st_ino == status->st_ino;
}

static FILE *open_temporary(Output *output, const struct stat *existing) {
    const mode_t mask = umask(0);
    umask(mask);
    output->temporary = text_format("%s.XXXXXX.part", output->path);
    const int descriptor = mkstemps(output->temporary, (int)strlen(".part"));
    if (descriptor < 0)
        return NULL;
    fchmod(descriptor, existing ? existing->st_mode & 0777 : 0666 & ~mask);
    return fdopen(descriptor, "w");
}

FILE *output_open(const char *path, FILE *input) {
    if (!path || team_rank() != 0)
        return NULL;
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    const bool is_stream = exists && (!S_ISREG(status.st_mode) || is_open_as(&status, stderr));
    if (exists && !is_stream && (is_open_as(&status, input) || is_open_as(&status, stdout)))
        fail_usage("%s is also the tool's input or output; choose another name", path);
    char *real = exists && !is_stream ? realpath(path, NULL) : NULL; // writes through a link
    Output output = {.path = real ? real : text_copy(path)};
    for (int k = 0; k < output_count && !is_stream; k++)
        if (same(outputs[k].path, output.path))
            fail_usage("%s is named for two outputs; choose another name", path);
    arrange_clean_up();
    output.file =
        is_stream || !*path ? fopen(path, "a") : open_temporary(&output, exists ? &status : NULL);
    if (!output.file)
        fail("cannot write %s: %s", path, strerror(errno));
    outputs[output_count] = output;
    output_count++;
    return output.file;
}

void flush_or_fail(FILE *file, const char *name) {
    if (fflush(file) != 0 || ferror(file))
        fail("cannot write %s: %s", name, errno ? strerror(errno) : "the write failed");
}

void outputs_commit(void) {
    for (int k = 0; k < output_count; k++) {
        flush_or_fail(outputs[k].file, outputs[k].path);
        if ((outputs[k].temporary && fsync(fileno(outputs[k].file)) != 0) ||
            fclose(outputs[k].file) != 0)
            fail("cannot write %s: %s", outputs[k].path, strerror(errno));
    }
    while (output_count > 0) {
        const Output *output = &outputs[output_count - 1];
        if (output->temporary && rename(output->temporary, output->path) != 0)
            fail("cannot write %s: %s", output->path, strerror(errno));
        output_count--;
        free(output->path);
        free(output->temporary);
    }
}

FILE *spool_open(void) {
    const char *folder = getenv("TMPDIR");
    folder = folder && *folder ? folder : "/tmp";
    char *path = text_format("%s/kp.XXXXXX", folder);
    const int descriptor = mkstemp(path);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w+");
    if (!file)
        fail("cannot make a temporary file in %s: %s; set TMPDIR", folder, strerror(errno));
    unlink(path);
    free(path);
    return file;
}
