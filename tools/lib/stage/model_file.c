#include "stage/model_file.h"

#include "base/attempt.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/text.h"

#include <errno.h>
#include <inttypes.h>

#define MAGIC_WORD "kernelpipe-model"
#define MAGIC MAGIC_WORD "\t"
#define TRAILER "end\t"

enum { FORMAT_VERSION = 3 };

// A fuzzer would get no further than the checksum.
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
enum { CHECKS_SUM = false };
#else
enum { CHECKS_SUM = true };
#endif

Archive block_create(FILE *out, const char *tool) {
    Archive file = {.version = FORMAT_VERSION, .out = out, .hash = HASH_START};
    store_count(&file, MAGIC_WORD, &(size_t){FORMAT_VERSION});
    store_text(&file, "tool", &(char *){(char *)tool});
    return file;
}

void block_close(Archive *block) {
    if (block->is_loading)
        archive_check(block, block->rest && !*block->rest, "end");
    else
        fprintf(block->out, TRAILER "%016" PRIx64 "\n", block->hash);
}

static void require_magic(const char *start, const char *name) {
    if (strncmp(start, MAGIC, strlen(MAGIC)) != 0)
        fail_with(SAVE_A_MODEL, "%s is not a kernelpipe model, or is truncated", name);
}

// A checkout on Windows may have changed the line ends.
static char *drop_carriage_returns(char *text, size_t size) {
    size_t kept = (size_t)(strchrnul(text, '\r') - text);
    for (size_t i = kept; i <= size; i++)
        if (text[i] != '\r')
            text[kept++] = text[i];
    return text;
}

// The text after the magic word.
static char *read_model(const char *path) {
    FILE *in = fopen(path, "r");
    char magic[sizeof MAGIC] = "";
    if (!in || (fread(magic, 1, strlen(MAGIC), track(in, close_file)) == 0 && ferror(in)))
        fail("cannot read %s: %s", path, strerror(errno));
    require_magic(magic, path);
    size_t size = 0;
    char *text = text_read(in, path, &size);
    release(in, close_file);
    return drop_carriage_returns(text, size);
}

// Checks the block's last line against all before it, and cuts it off. Returns what follows.
static char *cut_trailer(Block *block) {
    Archive *file = &block->fields;
    char *last = strstr(file->rest, "\n" TRAILER), *end = last ? strchr(++last, '\n') : NULL;
    if (!end)
        fail("%s is truncated: its last line is missing; fit or copy it again", file->path);
    *last = *end = '\0';
    file->end = last;
    block->checksum = strtoull(last + strlen(TRAILER), NULL, 16);
    if (CHECKS_SUM && block->checksum != hash_text(hash_text(HASH_START, MAGIC), file->rest))
        fail("%s is damaged: it does not match its checksum; fit or copy it again", file->path);
    return end + 1;
}

// The block's text starts after its magic word. Returns what follows it, and counts its lines.
static char *open_block(Block *block, size_t *lines) {
    Archive *file = &block->fields;
    file->version = strtoul(file->rest, NULL, 10);
    if (file->version > FORMAT_VERSION)
        fail("%s has the newer format version %zu, and this release reads up to %d; upgrade "
             "kernelpipe",
             file->path, file->version, FORMAT_VERSION);
    char *next = cut_trailer(block);
    file->line = *lines + 1;
    *lines += text_count(file->rest, '\n') + 1;
    archive_check(file, file->version >= 1 && strlen(strsep(&file->rest, "\n")) == 1, "version");
    store_text(file, "tool", &block->tool);
    return next;
}

static ModelFile adopt_text(char *text, const char *path) {
    ModelFile file = {.text = text};
    size_t lines = 0;
    for (char *rest = text;; rest += strlen(MAGIC)) {
        file.blocks = RESIZE(Block, file.blocks, file.count + 1);
        Block *block = &file.blocks[file.count++];
        *block = (Block){.fields = {.is_loading = true, .path = path, .rest = rest}};
        rest = open_block(block, &lines);
        if (!*rest)
            return file;
        if (strncmp(rest, MAGIC, strlen(MAGIC)) != 0)
            fail("%s, line %zu: this is not the start of a model, or is truncated", path,
                 lines + 1);
    }
}

ModelFile model_file_read(const char *path) {
    return adopt_text(read_model(path), path);
}

ModelFile model_file_of_text(const char *text, const char *name) {
    require_magic(text, name);
    char *rest = text_copy(text + strlen(MAGIC));
    return adopt_text(drop_carriage_returns(rest, strlen(rest)), name);
}

void model_file_free(ModelFile *file) {
    for (size_t k = 0; k < file->count; k++)
        FREE(file->blocks[k].tool);
    FREE(file->blocks);
    FREE(file->text);
}

void model_file_append(FILE *out, const char *path) {
    char *text = read_model(path);
    fputs(MAGIC, out);
    fputs(text, out);
    FREE(text);
}
