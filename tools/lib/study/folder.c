#include "study/folder.h"

#include "base/memory.h"
#include "base/text.h"
#include "cli/output.h"
#include "study/files.h"

#include <errno.h>
#include <glob.h>
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

#define MARK "stages/study.txt" // which lists the files in the folders
#define LIST_TITLE "A later study may replace these files:\n"

// The stages come first, so that the mark is there whenever any of the rest is.
static const char *const ENTRIES[] = {"stages",     "models",    "plots",      "scoreboard.tsv",
                                      "best.model", "README.md", "report.html"};

static bool has_entry(const char *folder, const char *name) {
    char *path = text_format("%s/%s", folder, name);
    const bool exists = lstat(path, &(struct stat){0}) == 0;
    free(path);
    return exists;
}

static void make_folder(const char *path) {
    if (mkdir(path, 0777) != 0 && errno != EEXIST)
        fail("cannot make the folder %s: %s", path, strerror(errno));
}

static char *absolute(const char *path) {
    char *here = *path == '/' ? text_copy("") : getcwd(NULL, 0);
    if (!here)
        fail("cannot find the current folder: %s", strerror(errno));
    char *whole = text_format("%s%s%s", here, *here ? "/" : "", path);
    free(here);
    return whole;
}

static glob_t files_in_folders(void) {
    glob_t found = {0};
    glob("{stages,stages/models,models,plots}/*", GLOB_BRACE, NULL, &found);
    return found;
}

static void write_mark(void) {
    FILE *mark = file_create(MARK);
    fputs(LIST_TITLE, mark);
    glob_t found = files_in_folders();
    for (size_t k = 0; k < found.gl_pathc; k++)
        fprintf(mark, "%s\n", found.gl_pathv[k]);
    globfree(&found);
    file_finish(mark, MARK);
}

// The first release's studies have no such list.
static void check_for_added_files(const char *path, const char *out) {
    FILE *mark = chdir(path) == 0 ? fopen(MARK, "re") : NULL;
    if (!mark)
        return;
    char *list = text_read(mark, MARK, &(size_t){0});
    glob_t found = files_in_folders();
    for (size_t k = 0; k < found.gl_pathc && strstr(list, LIST_TITLE) == list; k++) {
        char *line = text_format("\n%s\n", found.gl_pathv[k]);
        if (!strstr(list, line))
            fail("%s has a '%s' that no study made; move it, or choose another --out", out,
                 found.gl_pathv[k]);
        free(line);
    }
    globfree(&found);
    free(list);
    fclose(mark);
}

Folder folder_begin(const char *out) {
    if (!*out)
        fail_usage("--out needs the name of a folder");
    const Folder folder = {absolute(out)};
    for (size_t k = 0; k < LENGTH(ENTRIES); k++)
        if (has_entry(folder.path, ENTRIES[k]) && !has_entry(folder.path, MARK))
            fail("%s has a '%s' that no study made; choose another --out", out, ENTRIES[k]);
    check_for_added_files(folder.path, out);
    char *copy = text_copy(folder.path), *nearest = copy;
    while (access(nearest, F_OK) != 0)
        nearest = dirname(nearest);
    if (chdir(scratch_folder(nearest)) != 0)
        fail("cannot enter a temporary folder in %s: %s", nearest, strerror(errno));
    free(copy);
    make_folder("stages");
    make_folder("stages/models");
    make_folder("models");
    make_folder("plots");
    return folder;
}

static void replace_entry(const Folder *folder, const char *name) {
    char *path = text_format("%s/%s", folder->path, name), *old = text_format("old-%s", name);
    if ((rename(path, old) != 0 && errno != ENOENT) || rename(name, path) != 0)
        fail("cannot write %s: %s", path, strerror(errno));
    free(path);
    free(old);
}

void folder_finish(Folder *folder) {
    write_mark();
    for (char *end = folder->path; (end = strchr(end + 1, '/')); *end = '/') {
        *end = '\0';
        make_folder(folder->path);
    }
    make_folder(folder->path);
    for (size_t k = 0; k < LENGTH(ENTRIES); k++)
        replace_entry(folder, ENTRIES[k]);
    scratch_remove();
    free(folder->path);
}
