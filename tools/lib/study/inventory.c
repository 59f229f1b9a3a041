#include "study/inventory.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/text.h"
#include "cli/words.h"
#include "study/files.h"

#include <errno.h>
#include <fts.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

// A line for each file and folder. That of a file goes on with a tab and its checksum.
#define INVENTORY "stages/study.txt"
#define TITLE "A later study may replace these files, unless they have changed:\n"
#define TITLE_OF_NAMES "A later study may replace these files:\n" // which are in its folders

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static Words paths_under(const char *const *entries, size_t count) {
    Words roots = {0}, paths = {0};
    for (size_t k = 0; k < count; k++)
        words_add(&roots, entries[k]);
    FTS *walk = fts_open(roots.at, FTS_PHYSICAL | FTS_NOCHDIR, by_name);
    if (!walk)
        fail("cannot list the study's folder: %s", strerror(errno));
    for (const FTSENT *entry = NULL; (entry = fts_read(walk));)
        if (entry->fts_info != FTS_DP && entry->fts_errno != ENOENT &&
            !text_equals(entry->fts_path, INVENTORY))
            words_add(&paths, entry->fts_path);
    fts_close(walk);
    words_free(&roots);
    return paths;
}

static struct stat status_of(const char *path) {
    struct stat status = {0};
    lstat(path, &status);
    return status;
}

static char *line_for(const char *path) {
    if (!S_ISREG(status_of(path).st_mode))
        return text_format("\n%s\n", path);
    FILE *file = file_open(path, "re");
    uint64_t hash = HASH_START;
    char block[BUFSIZ + 1];
    for (size_t got = 0; (got = fread(block, 1, BUFSIZ, file)) > 0;) {
        block[got] = '\0';
        for (const char *part = block; part < block + got; part += strlen(part) + 1)
            hash = hash_text(hash, part);
    }
    fclose(file);
    return text_format("\n%s\t%016" PRIx64 "\n", path, hash);
}

void inventory_write(const char *const *entries, size_t count) {
    Words paths = paths_under(entries, count);
    FILE *file = file_create(INVENTORY);
    fputs(TITLE, file);
    for (size_t k = 0; k < paths.count; k++) {
        char *line = line_for(paths.at[k]);
        fputs(line + 1, file);
        FREE(line);
    }
    file_finish(file, INVENTORY);
    words_free(&paths);
}

static bool starts_with(const char *list, const char *title) {
    return strncmp(list, title, strlen(title)) == 0;
}

static bool is_listed(const char *list, const char *path) {
    char *alone = text_format("\n%s\n", path), *summed = text_format("\n%s\t", path);
    bool is_there = strstr(list, alone) || strstr(list, summed);
    FREE(alone);
    FREE(summed);
    // Earlier releases listed what was in the folders, or nothing, and wrote no hidden file.
    if (!starts_with(list, TITLE) && *list && !text_equals(path, "tested.model"))
        is_there |=
            !strchr(path, '/') || (!starts_with(list, TITLE_OF_NAMES) && !strstr(path, "/."));
    return is_there;
}

// Where there are no checksums, a list was the last file to be written.
static bool has_changed(const char *list, const char *path) {
    if (!starts_with(list, TITLE))
        return starts_with(list, TITLE_OF_NAMES) && S_ISREG(status_of(path).st_mode) &&
               status_of(path).st_mtime > status_of(INVENTORY).st_mtime;
    char *line = line_for(path);
    const bool is_same = strstr(list, line) != NULL;
    FREE(line);
    return !is_same;
}

void inventory_check(const char *const *entries, size_t count, const char *out) {
    FILE *file = fopen(INVENTORY, "re");
    char *list = file ? text_read(file, INVENTORY, &(size_t){0}) : text_copy("");
    if (file)
        fclose(file);
    Words paths = paths_under(entries, count);
    for (size_t k = 0; k < paths.count; k++) {
        if (!is_listed(list, paths.at[k]))
            fail("%s has a '%s' that no study made; move it, or choose another --out", out,
                 paths.at[k]);
        if (has_changed(list, paths.at[k]))
            fail("%s has a '%s' that was edited after its study; move it, or choose another --out",
                 out, paths.at[k]);
    }
    words_free(&paths);
    FREE(list);
}
