#include "api/whole_file.h"

#include "base/destination.h"
#include "base/memory.h"
#include "base/text.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static _Noreturn void fail_to_write(const char *path, int cause) {
    fail("cannot write %s: %s", path, strerror(cause));
}

// `temporary` gets the first name that no other writer has taken.
static FILE *create_beside(const char *destination, char **temporary) {
    for (size_t number = 0;; number++) {
        *temporary = text_format("%s.%zu.part", destination, number);
        FILE *file = fopen(*temporary, "wxe");
        if (file || errno != EEXIST)
            return file;
        FREE(*temporary);
    }
}

// Returns errno, or 0. `old` is the file that is to be replaced, or NULL.
static int fill_and_close(FILE *file, const char *text, const struct stat *old) {
    if (old)
        fchmod(fileno(file), old->st_mode & ACCESSPERMS);
    const bool is_written = fputs(text, file) >= 0 && fflush(file) == 0 && fsync(fileno(file)) == 0;
    const int cause = is_written ? 0 : errno;
    return fclose(file) != 0 && is_written ? errno : cause;
}

void write_whole_file(const char *path, const char *text) {
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    char *destination = exists || (errno == ENOENT && *path) ? destination_of(path) : NULL;
    if (!destination)
        fail_to_write(path, errno);
    if (exists && (!S_ISREG(old.st_mode) || descriptor_at(destination) >= 0))
        fail("cannot write %s: it is not a regular file; name one, or take the model as text",
             path);
    char *temporary = NULL;
    FILE *file = create_beside(destination, &temporary);
    if (!file)
        fail_to_write(path, errno);
    int cause = fill_and_close(file, text, exists ? &old : NULL);
    if (cause == 0 && rename(temporary, destination) != 0)
        cause = errno;
    if (cause != 0) {
        unlink(temporary);
        fail_to_write(path, cause);
    }
    FREE(temporary);
    FREE(destination);
}
