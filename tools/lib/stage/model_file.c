#include "stage/model_file.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/text.h"

#include <errno.h>
#include <inttypes.h>

#define MAGIC_WORD "kernelpipe-model"
#define MAGIC MAGIC_WORD "\t"

enum { FORMAT_VERSION = 2 };

// A fuzzer would get no further than the checksum.
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
enum { CHECKS_SUM = false };
#else
enum { CHECKS_SUM = true };
#endif

Archive model_create(FILE *out, const char *tool) {
    Archive file = {.version = FORMAT_VERSION, .out = out, .hash = HASH_START};
    store_count(&file, MAGIC_WORD, &(size_t){FORMAT_VERSION});
    store_text(&file, "tool", &(char *){(char *)tool});
    return file;
}

// The text after the magic word, with LF line ends, as a checkout on Windows may have changed them.
static char *read_model(const char *path) {
    FILE *in = fopen(path, "r");
    char magic[sizeof MAGIC] = "";
    if (!in || (fread(magic, 1, strlen(MAGIC), in) == 0 && ferror(in)))
        fail("cannot read %s: %s", path, strerror(errno));
    if (!text_equals(magic, MAGIC))
        fail_with(SAVE_A_MODEL, "%s is not a kernelpipe model, or is truncated", path);
    size_t size = 0, kept = 0;
    char *text = text_read(in, path, &size);
    fclose(in);
    for (size_t i = 0; i <= size; i++)
        if (text[i] != '\r')
            text[kept++] = text[i];
    return text;
}

// Checks the last line against all before it, and cuts it off.
static void check_trailer(Archive *file) {
    const size_t size = strlen(file->text);
    char *last = size > 0 ? memrchr(file->text, '\n', size - 1) : NULL;
    if (!last || strncmp(last + 1, "end\t", 4) != 0 || file->text[size - 1] != '\n')
        fail("%s is truncated: its last line is missing; fit or copy it again", file->path);
    const uint64_t claimed = strtoull(last + 5, NULL, 16);
    last[1] = '\0';
    if (CHECKS_SUM && claimed != hash_text(hash_text(HASH_START, MAGIC), file->text))
        fail("%s is damaged: it does not match its checksum; fit or copy it again", file->path);
    file->end = last + 1;
}

static Archive open_any(const char *path, char **tool) {
    Archive file = {.is_loading = true, .path = path, .text = read_model(path), .line = 1};
    const unsigned long version = strtoul(file.text, NULL, 10);
    if (version > FORMAT_VERSION)
        fail("%s has the newer format version %lu, and this release reads up to %d; upgrade "
             "kernelpipe",
             path, version, FORMAT_VERSION);
    check_trailer(&file);
    file.rest = file.text;
    file.version = version;
    archive_check(&file, version >= 1 && strlen(strsep(&file.rest, "\n")) == 1, "version");
    store_text(&file, "tool", tool);
    return file;
}

Archive model_open(const char *path, const char *tool) {
    char *owner = NULL;
    const Archive file = open_any(path, &owner);
    if (!text_equals(owner, tool))
        fail_with_value(LOAD_WITH_ITS_TOOL, owner, "%s is a model of %.40s, not of %s", path, owner,
                        tool);
    free(owner);
    return file;
}

char *model_tool(const char *path) {
    char *tool = NULL;
    free(open_any(path, &tool).text);
    return tool;
}

void model_close(Archive *file) {
    if (file->is_loading)
        archive_check(file, file->rest && !*file->rest, "end");
    else
        fprintf(file->out, "end\t%016" PRIx64 "\n", file->hash);
    free(file->text);
}
