#include "study/run/manifest.h"

#include "base/hash.h"
#include "base/text.h"
#include "study/run/files.h"
#include "study/run/words.h"

#include <errno.h>
#include <fts.h>
#include <inttypes.h>
#include <sys/stat.h>

// After its title it has a line for each path. A file's line goes on with a tab and a checksum.
#define MANIFEST "stages/study.txt"
#define TITLE "A later study may replace these files, unless they have changed:\n"
// The previous format has no checksums, and lists only the files within folders.
#define OLD_TITLE "A later study may replace these files:\n"

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static Words paths_under(const char *const *entries) {
    Words paths = {0};
    FTS *walk = fts_open((char *const *)entries, FTS_PHYSICAL | FTS_NOCHDIR, by_name);
    if (!walk)
        fail("cannot list the study's folder: %s", strerror(errno));
    for (const FTSENT *entry = NULL; (entry = fts_read(walk));)
        if (entry->fts_info != FTS_DP && entry->fts_errno != ENOENT &&
            !text_equals(entry->fts_path, MANIFEST))
            words_add(&paths, entry->fts_path);
    fts_close(walk);
    return paths;
}

static struct stat status_of(const char *path) {
    struct stat status = {0};
    lstat(path, &status);
    return status;
}

static const char *line_for(const char *path) {
    if (!S_ISREG(status_of(path).st_mode))
        return path;
    FILE *file = file_open(path, "re");
    uint64_t hash = HASH_START;
    char block[BUFSIZ + 1];
    for (size_t got = 0; (got = fread(block, 1, BUFSIZ, file)) > 0;) {
        block[got] = '\0';
        for (const char *part = block; part < block + got; part += strlen(part) + 1)
            hash = hash_text(hash, part);
    }
    fclose(file);
    return phrase("%s\t%016" PRIx64, path, hash);
}

void manifest_write(const char *const *entries) {
    Words paths = paths_under(entries);
    FILE *file = file_create(MANIFEST);
    fputs(TITLE, file);
    for (size_t k = 0; k < paths.count; k++)
        fprintf(file, "%s\n", line_for(paths.at[k]));
    file_finish(file, MANIFEST);
}

typedef enum { AS_WRITTEN, EDITED, FOREIGN } FileState;

static FileState state_of(const char *manifest, const char *path) {
    const bool is_named = strstr(manifest, phrase("\n%s\n", path)) != NULL;
    if (strncmp(manifest, OLD_TITLE, strlen(OLD_TITLE)) == 0) {
        if (!is_named && (strchr(path, '/') || text_equals(path, "tested.model")))
            return FOREIGN;
        const struct stat status = status_of(path); // the manifest was written last
        const bool is_newer = status.st_mtime > status_of(MANIFEST).st_mtime;
        return S_ISREG(status.st_mode) && is_newer ? EDITED : AS_WRITTEN;
    }
    if (!is_named && !strstr(manifest, phrase("\n%s\t", path)))
        return FOREIGN;
    return strstr(manifest, phrase("\n%s\n", line_for(path))) ? AS_WRITTEN : EDITED;
}

void manifest_check(const char *const *entries, const char *out) {
    FILE *file = fopen(MANIFEST, "re");
    const char *manifest = file ? pooled(text_read(file, MANIFEST, &(size_t){0})) : "";
    if (file)
        fclose(file);
    Words paths = paths_under(entries);
    for (size_t k = 0; k < paths.count; k++) {
        const FileState state = state_of(manifest, paths.at[k]);
        if (state != AS_WRITTEN)
            fail("%s has a '%s' that %s; move it, or choose another --out", out, paths.at[k],
                 state == FOREIGN ? "no study made" : "was edited after its study");
    }
}
