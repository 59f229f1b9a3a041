// The fields of a saved model: a line of tab-separated values for each, under its name.
//
// Each store_ call writes its field when saving and reads it when loading, so one function
// describes a model in both directions. Loading allocates whatever a pointer is to hold.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
    bool is_loading;
    size_t version; // of the format; a file is always saved in the newest
    const char *path;
    FILE *out;
    uint64_t hash;
    char *rest, *fields; // the unread lines, and the unread part of this line
    const char *end;
    size_t line;
} Archive;

void store_flag(Archive *file, const char *name, bool *value);
void store_optional_flag(Archive *file, const char *name, bool *value); // false has no line
void store_count(Archive *file, const char *name, size_t *value);
void store_within(Archive *file, const char *name, size_t *value, size_t least, size_t most);
// A count of things that follow in the file, so that a false one cannot exhaust memory.
void store_length(Archive *file, const char *name, size_t *value);
void store_number(Archive *file, const char *name, double *value);
void store_choice(Archive *file, const char *name, int *value, const char *const *choices);
void store_text(Archive *file, const char *name, char **text);
void store_optional_text(Archive *file, const char *name, char **text); // NULL has no line
void store_texts(Archive *file, const char *name, char ***texts, size_t *count);
void store_numbers(Archive *file, const char *name, double **values, size_t rows, size_t columns);

// Refuses a loaded model whose fields do not fit together.
void archive_check(const Archive *file, bool holds, const char *what);
