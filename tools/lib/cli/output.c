#include "cli/output.h"

#include "base/destination.h"
#include "base/memory.h"
#include "base/text.h"
#include "cli/console.h"
#include "cli/descriptors.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    FILE *file;
    const char *name;       // as typed
    char *path, *temporary; // no temporary for a device, a pipe or a descriptor
    bool exists;
    struct stat status; // of what is there already
} Output;

enum { MOST_OUTPUTS = 64 };

static Output outputs[MOST_OUTPUTS];
static volatile sig_atomic_t output_count;

static char *scratch;

// With all that is in it. Links are not followed.
// NOLINTBEGIN(bugprone-signal-handler): it makes only system calls, as a handler may come here.
static void remove_at(int parent, const char *name) { // NOLINT(misc-no-recursion)
    if (unlinkat(parent, name, 0) == 0 || errno == ENOENT)
        return;
    const int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder < 0)
        return;
    _Alignas(struct dirent64) char entries[4096];
    for (ssize_t size = 0; (size = getdents64(folder, entries, sizeof entries)) > 0;)
        for (const char *at = entries; at < entries + size;
             at += ((const struct dirent64 *)at)->d_reclen) {
            const char *entry = at + offsetof(struct dirent64, d_name);
            if (!text_equals(entry, ".") && !text_equals(entry, ".."))
                remove_at(folder, entry);
        }
    close(folder);
    unlinkat(parent, name, AT_REMOVEDIR);
}

// NOLINTEND(bugprone-signal-handler)

static void remove_temporaries(void) {
    if (scratch)
        remove_at(AT_FDCWD, scratch);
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

static bool is_file(const Output *output, const struct stat *status) {
    return output->exists && S_ISREG(status->st_mode) && output->status.st_dev == status->st_dev &&
           output->status.st_ino == status->st_ino;
}

static bool is_open_as(const Output *output, FILE *file) {
    struct stat status;
    return fstat(fileno(file), &status) == 0 && is_file(output, &status);
}

static void refuse_clash(const Output *output, FILE *input) {
    if (is_open_as(output, input) || is_open_as(output, stdout))
        fail_usage("%s is also the tool's input or output; choose another name", output->name);
    for (int k = 0; k < output_count; k++)
        if (output->exists ? is_file(output, &outputs[k].status)
                           : text_equals(output->path, outputs[k].path))
            fail_usage("%s is named for two outputs; choose another name", output->name);
}

static int open_temporary(Output *output) {
    const mode_t mask = umask(0);
    umask(mask);
    output->temporary = text_format("%s.XXXXXX.part", output->path);
    const int descriptor = mkostemps(output->temporary, (int)strlen(".part"), O_CLOEXEC);
    if (descriptor >= 0)
        fchmod(descriptor, output->exists ? output->status.st_mode & 0777 : 0666 & ~mask);
    return descriptor;
}

// A copy shares the original's place in the file, so what comes before and after it is kept.
static int copy_descriptor(const Output *output, int descriptor) {
    if (!descriptor_is_given(descriptor) || (fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY)
        fail("cannot write %s: descriptor %d is not open for writing", output->name, descriptor);
    return fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
}

static int open_descriptor(Output *output, FILE *input) {
    if (is_open_as(output, stderr))
        return copy_descriptor(output, STDERR_FILENO);
    refuse_clash(output, input);
    const int named = descriptor_at(output->path);
    if (named >= 0)
        return copy_descriptor(output, named);
    if (output->exists && !S_ISREG(output->status.st_mode))
        return open(output->name, O_WRONLY | O_APPEND | O_CLOEXEC);
    return open_temporary(output);
}

FILE *output_open(const char *path, FILE *input) {
    if (output_count == MOST_OUTPUTS)
        fail_usage("more than %d files to write, which is the limit", MOST_OUTPUTS);
    Output output = {.name = path};
    output.exists = stat(path, &output.status) == 0;
    if (output.exists || (errno == ENOENT && *path))
        output.path = destination_of(path);
    arrange_clean_up();
    const int descriptor = output.path ? open_descriptor(&output, input) : -1;
    output.file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!output.file)
        fail("cannot write %s: %s", path, strerror(errno));
    outputs[output_count] = output;
    output_count++;
    return output.file;
}

// If an earlier write failed, errno may have changed since, or be another thread's. The file is
// lost either way, so one more byte is written to learn the cause.
void flush_or_fail(FILE *file, const char *name) {
    if (ferror(file))
        fputc('\n', file);
    if (fflush(file) != 0)
        fail("cannot write %s: %s", name, strerror(errno));
    if (ferror(file))
        fail("cannot write %s: a write failed, as on a disk that was full", name);
}

// Only a reader that has gone can fail a write to these, and `| head` must not cost the model.
static bool is_read_as_written(FILE *file) {
    struct stat status;
    return fstat(fileno(file), &status) == 0 &&
           (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode));
}

void outputs_commit(void) {
    for (int k = 0; k < output_count; k++) {
        flush_or_fail(outputs[k].file, outputs[k].name);
        if ((outputs[k].temporary && fsync(fileno(outputs[k].file)) != 0) ||
            fclose(outputs[k].file) != 0)
            fail("cannot write %s: %s", outputs[k].name, strerror(errno));
    }
    if (is_read_as_written(stdout))
        outputs_publish();
}

void outputs_publish(void) {
    while (output_count > 0) {
        const Output *output = &outputs[output_count - 1];
        if (output->temporary && rename(output->temporary, output->path) != 0)
            fail("cannot write %s: %s", output->name, strerror(errno));
        output_count--;
        FREE(output->path);
        FREE(output->temporary);
    }
}

static const char *temporary_folder(void) {
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

const char *scratch_folder(const char *parent) {
    if (scratch)
        return scratch;
    parent = parent ? parent : temporary_folder();
    char *path = text_format("%s/.kp.XXXXXX", parent);
    arrange_clean_up();
    scratch = mkdtemp(path);
    if (!scratch)
        fail("cannot make a temporary folder in %s: %s", parent, strerror(errno));
    return scratch;
}

void scratch_remove(void) {
    char *path = scratch;
    scratch = NULL;
    if (path)
        remove_at(AT_FDCWD, path);
    FREE(path);
}

FILE *spool_open(void) {
    const char *folder = temporary_folder();
    char *path = text_format("%s/kp.XXXXXX", folder);
    const int descriptor = mkostemp(path, O_CLOEXEC);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w+");
    if (!file)
        fail("cannot make a temporary file in %s: %s; set TMPDIR", folder, strerror(errno));
    unlink(path);
    FREE(path);
    return file;
}
