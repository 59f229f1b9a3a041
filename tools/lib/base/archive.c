#include "base/archive.h"

#include "base/dictionary.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"

#include <math.h>

void archive_check(const Archive *file, bool holds, const char *what) {
    if (!holds && file->is_loading)
        fail("%s, line %zu: the model is damaged, at '%s'; fit it again", file->path, file->line,
             what);
}

// As strsep does, which is slow for a single separator.
static char *cut_at(char **rest, char separator) {
    char *start = *rest, *end = start ? strchr(start, separator) : NULL;
    if (end)
        *end = '\0';
    *rest = end ? end + 1 : NULL;
    return start;
}

static void put(Archive *file, const char *text) {
    fputs(text, file->out);
    file->hash = hash_text(file->hash, text);
}

static void begin_line(Archive *file, const char *name) {
    if (!file->is_loading) {
        put(file, name);
        return;
    }
    file->line++;
    file->fields = cut_at(&file->rest, '\n');
    archive_check(file, file->fields && text_equals(cut_at(&file->fields, '\t'), name), name);
}

static void end_line(Archive *file, const char *name) {
    if (file->is_loading)
        archive_check(file, !file->fields, name);
    else
        put(file, "\n");
}

// Writes the text and returns it, or reads one.
static const char *field(Archive *file, const char *name, const char *text) {
    if (file->is_loading) {
        text = cut_at(&file->fields, '\t');
        archive_check(file, text != NULL, name);
    } else {
        put(file, "\t");
        put(file, text);
    }
    return text;
}

static void number_field(Archive *file, const char *name, double *value) {
    char text[NUMBER_TEXT];
    if (file->is_loading) {
        archive_check(file, number_parse(field(file, name, ""), value), name);
        return;
    }
    if (!isfinite(*value))
        fail_with(STANDARDIZE_FIRST, "the model's '%s' is not finite, so it cannot be saved", name);
    number_print(*value, text);
    field(file, name, text);
}

// No array is longer than the text that is left, so a false size cannot exhaust memory.
static void check_room(const Archive *file, const char *name, double items) {
    const char *next = file->fields ? file->fields : file->rest;
    archive_check(file, items <= (next ? (double)(file->end - next) + 1 : 0), name);
}

static void count_field(Archive *file, const char *name, size_t *count) {
    double value = (double)*count;
    number_field(file, name, &value);
    archive_check(file, value >= 0 && value <= INT32_MAX && value == floor(value), name);
    *count = (size_t)value;
}

void store_number(Archive *file, const char *name, double *value) {
    begin_line(file, name);
    number_field(file, name, value);
    end_line(file, name);
}

void store_count(Archive *file, const char *name, size_t *value) {
    begin_line(file, name);
    count_field(file, name, value);
    end_line(file, name);
}

void store_within(Archive *file, const char *name, size_t *value, size_t least, size_t most) {
    store_count(file, name, value);
    archive_check(file, *value >= least && *value <= most, name);
}

void store_length(Archive *file, const char *name, size_t *value) {
    store_count(file, name, value);
    if (file->is_loading)
        check_room(file, name, (double)*value);
}

void store_choice(Archive *file, const char *name, int *value, const char *const *choices) {
    begin_line(file, name);
    const char *text = field(file, name, file->is_loading ? "" : choices[*value]);
    for (*value = 0; choices[*value] && !text_equals(choices[*value], text);)
        ++*value;
    archive_check(file, choices[*value] != NULL, name);
    end_line(file, name);
}

void store_flag(Archive *file, const char *name, bool *value) {
    int choice = *value;
    store_choice(file, name, &choice, (const char *const[]){"no", "yes", NULL});
    *value = choice;
}

static void text_field(Archive *file, const char *name, char **text) {
    const char *found = field(file, name, *text);
    if (file->is_loading)
        *text = text_copy(found);
}

void store_text(Archive *file, const char *name, char **text) {
    begin_line(file, name);
    text_field(file, name, text);
    end_line(file, name);
}

static bool is_next(const Archive *file, const char *name) {
    const size_t length = strlen(name);
    return file->rest && strncmp(file->rest, name, length) == 0 && file->rest[length] == '\t';
}

void store_optional_flag(Archive *file, const char *name, bool *value) {
    if (file->is_loading ? is_next(file, name) : *value)
        store_flag(file, name, value);
}

void store_optional_text(Archive *file, const char *name, char **text) {
    if (file->is_loading ? is_next(file, name) : *text != NULL)
        store_text(file, name, text);
}

void store_texts(Archive *file, const char *name, char ***texts, size_t *count) {
    begin_line(file, name);
    count_field(file, name, count);
    if (file->is_loading) {
        check_room(file, name, (double)*count);
        *texts = NEW(char *, *count);
    }
    Dictionary seen = {0};
    for (size_t k = 0; k < *count; k++) {
        text_field(file, name, &(*texts)[k]);
        archive_check(file, dictionary_add(&seen, (*texts)[k]) == k, name);
    }
    dictionary_free(&seen);
    end_line(file, name);
}

void store_numbers(Archive *file, const char *name, double **values, size_t rows, size_t columns) {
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
