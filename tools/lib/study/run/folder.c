#include "study/run/folder.h"

#include "base/text.h"
#include "cli/output.h"
#include "study/run/manifest.h"
#include "study/run/pool.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

// stages/ comes first, so that the manifest in it is there whenever any other entry is.
static const char *const ENTRIES[] = {"stages",         "models",       "plots",
                                      "scoreboard.tsv", "tested.model", "best.model",
                                      "README.md",      "report.html",  NULL};

static void make_folder(const char *path) {
    if (mkdir(path, 0777) != 0 && errno != EEXIST)
        fail("cannot make the folder %s: %s", path, strerror(errno));
}

static void enter(const char *path) {
    if (chdir(path) != 0)
        fail("cannot enter the folder %s: %s", path, strerror(errno));
}

static void enter_and_lay_out(const char *path) {
    enter(path);
    make_folder("stages");
    make_folder("stages/models");
    make_folder("models");
}

void subfolder_enter(const char *path) {
    make_folder(path);
    enter_and_lay_out(path);
}

void subfolder_leave(void) {
    enter("../..");
}

void folder_begin_scratch(void) {
    enter_and_lay_out(scratch_folder(NULL));
}

// The temporary folder is as near to `out` as can be, since rename stays on one file system.
const char *folder_begin(const char *out) {
    char here[PATH_MAX];
    if (!*out)
        fail_usage("--out needs the name of a folder");
    if (*out != '/' && !getcwd(here, sizeof here))
        fail("cannot find the current folder: %s", strerror(errno));
    const char *path = *out == '/' ? out : phrase("%s/%s", here, out);
    if (chdir(path) == 0)
        manifest_check(ENTRIES, out);
    char *nearest = pooled(text_copy(path));
    while (access(nearest, F_OK) != 0)
        nearest = dirname(nearest);
    enter_and_lay_out(scratch_folder(nearest));
    make_folder("plots");
    return path;
}

void folder_publish(const char *path) {
    manifest_write(ENTRIES);
    for (const char *end = path; (end = strchr(end + 1, '/'));)
        make_folder(phrase("%.*s", (int)(end - path), path));
    make_folder(path);
    for (const char *const *name = ENTRIES; *name; name++) {
        const char *entry = phrase("%s/%s", path, *name), *old = phrase("old-%s", *name);
        if ((rename(entry, old) != 0 && errno != ENOENT) || rename(*name, entry) != 0)
            fail("cannot write %s: %s", entry, strerror(errno));
    }
    scratch_remove();
}
