#include "cli/model_file.h"

#include "base/dictionary.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>

#define MAGIC "kernelpipe-model\t"

enum { FORMAT_VERSION = 2 };

// A fuzzer would get no further than the checksum.
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
enum { CHECKS_SUM = false };
#else
enum { CHECKS_SUM = true };
#endif

void model_check(const ModelFile *file, bool holds, const char *what) {
    if (!holds && file->is_loading)
        fail("%s, line %zu: the model is damaged, at '%s'; fit it again", file->path, file->line,
             what);
}

static void put(ModelFile *file, const char *text) {
    fputs(text, file->out);
    file->hash = hash_text(file->hash, text);
}

static void begin_line(ModelFile *file, const char *name) {
    if (!file->is_loading) {
        put(file, name);
        return;
    }
    file->line++;
    file->fields = strsep(&file->rest, "\n");
    model_check(file, file->fields && same(strsep(&file->fields, "\t"), name), name);
}

static void end_line(ModelFile *file, const char *name) {
    if (file->is_loading)
        model_check(file, !file->fields, name);
    else
        put(file, "\n");
}

// Writes the text and returns it, or reads one.
static const char *field(ModelFile *file, const char *name, const char *text) {
    if (file->is_loading) {
        text = strsep(&file->fields, "\t");
        model_check(file, text != NULL, name);
    } else {
        put(file, "\t");
        put(file, text);
    }
    return text;
}

static void number_field(ModelFile *file, const char *name, double *value) {
    char text[NUMBER_TEXT];
    if (file->is_loading) {
        model_check(file, number_parse(field(file, name, ""), value), name);
        return;
    }
    if (!isfinite(*value))
        fail("the model's '%s' is not finite, so it cannot be saved; run standardize first", name);
    number_print(*value, text);
    field(file, name, text);
}

// No array is longer than the text that is left, so a false size cannot exhaust memory.
static void check_room(const ModelFile *file, const char *name, double items) {
    const char *next = file->fields ? file->fields : file->rest;
    model_check(file, items <= (next ? (double)(file->end - next) + 1 : 0), name);
}

static void count_field(ModelFile *file, const char *name, size_t *count) {
    double value = (double)*count;
    number_field(file, name, &value);
    model_check(file, value >= 0 && value <= INT32_MAX && value == floor(value), name);
    *count = (size_t)value;
}

void store_number(ModelFile *file, const char *name, double *value) {
    begin_line(file, name);
    number_field(file, name, value);
    end_line(file, name);
}

void store_count(ModelFile *file, const char *name, size_t *value) {
    begin_line(file, name);
    count_field(file, name, value);
    end_line(file, name);
}

void store_choice(ModelFile *file, const char *name, int *value, const char *const *choices) {
    begin_line(file, name);
    const char *text = field(file, name, file->is_loading ? "" : choices[*value]);
    for (*value = 0; choices[*value] && !same(choices[*value], text);)
        ++*value;
    model_check(file, choices[*value] != NULL, name);
    end_line(file, name);
}

void store_flag(ModelFile *file, const char *name, bool *value) {
    int choice = *value;
    store_choice(file, name, &choice, (const char *const[]){"no", "yes", NULL});
    *value = choice;
}

static void text_field(ModelFile *file, const char *name, char **text) {
    const char *found = field(file, name, *text);
    if (file->is_loading)
        *text = text_copy(found);
}

void store_text(ModelFile *file, const char *name, char **text) {
    begin_line(file, name);
    text_field(file, name, text);
    end_line(file, name);
}

void store_texts(ModelFile *file, const char *name, char ***texts, size_t *count) {
    begin_line(file, name);
    count_field(file, name, count);
    if (file->is_loading) {
        check_room(file, name, (double)*count);
        *texts = NEW(char *, *count);
    }
    Dictionary seen = {0};
    for (size_t k = 0; k < *count; k++) {
        text_field(file, name, &(*texts)[k]);
        model_check(file, dictionary_add(&seen, (*texts)[k]) == k, name);
    }
    dictionary_free(&seen);
    end_line(file, name);
}

void store_numbers(ModelFile *file, const char *name, double **values, size_t rows,
                   size_t columns) {
    if (file->is_loading) {
        check_room(file, name, (double)rows * (double)columns);
        *values = NEW(double, rows *columns);
    }
    for (size_t i = 0; i < rows; i++) {
        begin_line(file, name);
        for (size_t j = 0; j < columns; j++)
            number_field(file, name, &(*values)[i * columns + j]);
        end_line(file, name);
    }
}

ModelFile model_create(FILE *out, const char *tool) {
    ModelFile file = {.version = FORMAT_VERSION, .out = out, .hash = HASH_START};
    char *head = text_format(MAGIC "%d\ntool\t%s\n", FORMAT_VERSION, tool);
    put(&file, head);
    free(head);
    return file;
}

// The text after the magic word, with LF line ends, as a checkout on Windows may have changed them.
static char *read_model(const char *path) {
    FILE *in = fopen(path, "r");
    char magic[sizeof MAGIC] = "";
    if (!in || (fread(magic, 1, strlen(MAGIC), in) == 0 && ferror(in)))
        fail("cannot read %s: %s", path, strerror(errno));
    if (!same(magic, MAGIC))
        fail("%s is not a kernelpipe model, or is truncated; --save writes one", path);
    size_t size = 0, kept = 0;
    char *text = text_read(in, path, &size);
    fclose(in);
    for (size_t i = 0; i <= size; i++)
        if (text[i] != '\r')
            text[kept++] = text[i];
    return text;
}

// Checks the last line against all before it, and cuts it off.
static void check_trailer(ModelFile *file) {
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

ModelFile model_open(const char *path, const char *tool) {
    ModelFile file = {.is_loading = true, .path = path, .text = read_model(path), .line = 1};
    const unsigned long version = strtoul(file.text, NULL, 10);
    if (version > FORMAT_VERSION)
        fail("%s has the newer format version %lu, and this release reads up to %d; upgrade "
             "kernelpipe",
             path, version, FORMAT_VERSION);
    check_trailer(&file);
    file.rest = file.text;
    file.version = version;
    model_check(&file, version >= 1 && strlen(strsep(&file.rest, "\n")) == 1, "version");
    char *owner = NULL;
    store_text(&file, "tool", &owner);
    if (!same(owner, tool))
        fail("%s is a model of %.40s, not of %s; load it with that tool", path, owner, tool);
    free(owner);
    return file;
}

void model_close(ModelFile *file) {
    if (file->is_loading)
        model_check(file, file->rest && !*file->rest, "end");
    else
        fprintf(file->out, "end\t%016" PRIx64 "\n", file->hash);
    free(file->text);
}
