#include "study/folder.h"

#include "base/memory.h"
#include "base/text.h"
#include "cli/output.h"
#include "study/inventory.h"

#include <errno.h>
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

// The stages come first, so that their inventory is there whenever any of the rest is.
static const char *const ENTRIES[] = {"stages",       "models",     "plots",     "scoreboard.tsv",
                                      "tested.model", "best.model", "README.md", "report.html"};

static void make_folder(const char *path) {
    if (mkdir(path, 0777) != 0 && errno != EEXIST)
        fail("cannot make the folder %s: %s", path, strerror(errno));
}

static char *absolute(const char *path) {
    char *here = *path == '/' ? text_copy("") : getcwd(NULL, 0);
    if (!here)
        fail("cannot find the current folder: %s", strerror(errno));
    char *whole = text_format("%s%s%s", here, *here ? "/" : "", path);
    FREE(here);
    return whole;
}

static void enter(const char *path) {
    if (chdir(path) != 0)
        fail("cannot enter the folder %s: %s", path, strerror(errno));
}

static void make_inner_folders(void) {
    make_folder("stages");
    make_folder("stages/models");
    make_folder("models");
}

void subfolder_enter(const char *path) {
    make_folder(path);
    enter(path);
    make_inner_folders();
}

void subfolder_leave(void) {
    enter("../..");
}

void folder_begin_unseen(void) {
    enter(scratch_folder(NULL));
    make_inner_folders();
}

Folder folder_begin(const char *out) {
    if (!*out)
        fail_usage("--out needs the name of a folder");
    const Folder folder = {absolute(out)};
    if (chdir(folder.path) == 0)
        inventory_check(ENTRIES, LENGTH(ENTRIES), out);
    char *copy = text_copy(folder.path), *nearest = copy;
    while (access(nearest, F_OK) != 0)
        nearest = dirname(nearest);
    if (chdir(scratch_folder(nearest)) != 0)
        fail("cannot enter a temporary folder in %s: %s", nearest, strerror(errno));
    FREE(copy);
    make_inner_folders();
    make_folder("plots");
    return folder;
}

static void replace_entry(const Folder *folder, const char *name) {
    char *path = text_format("%s/%s", folder->path, name), *old = text_format("old-%s", name);
    if ((rename(path, old) != 0 && errno != ENOENT) || rename(name, path) != 0)
        fail("cannot write %s: %s", path, strerror(errno));
    FREE(path);
    FREE(old);
}

void folder_finish(Folder *folder) {
    inventory_write(ENTRIES, LENGTH(ENTRIES));
    for (char *end = folder->path; (end = strchr(end + 1, '/')); *end = '/') {
        *end = '\0';
        make_folder(folder->path);
    }
    make_folder(folder->path);
    for (size_t k = 0; k < LENGTH(ENTRIES); k++)
        replace_entry(folder, ENTRIES[k]);
    scratch_remove();
    FREE(folder->path);
}
